import { reading } from "@/server/http/route";
import { calibrationByAgent } from "@/server/queries/statistics";

export const GET = reading(({ reader }) => ({ items: calibrationByAgent(reader) }));
