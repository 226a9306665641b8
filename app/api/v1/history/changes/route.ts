import { transitions } from "@/server/history/transitions";
import { readingAll } from "@/server/http/route";

export const GET = readingAll(({ engine, query }) => transitions(engine.history.observed(), query));
