import { reading } from "@/server/http/route";
import { behaviourOf } from "@/server/queries/behaviour";

export const GET = reading(({ reader }) => behaviourOf(reader, Date.now()));
