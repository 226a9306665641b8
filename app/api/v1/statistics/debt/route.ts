import { reading } from "@/server/http/route";
import { horizonOf } from "@/server/queries/horizon";
import { debtOverTime } from "@/server/queries/statistics";

export const GET = reading(({ reader }) => debtOverTime(reader, horizonOf(reader, Date.now()).at));
