import { judgePredictions } from "@/lib/statistics/predictions";
import { reading } from "@/server/http/route";
import { predictionRecord } from "@/server/queries/tallies";

export const GET = reading(({ reader }) => judgePredictions(predictionRecord(reader)));
