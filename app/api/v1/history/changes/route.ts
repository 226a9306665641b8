import { readingAll } from "@/server/http/route";

export const GET = readingAll(({ ask, engine, query }) =>
  ask("transitions", engine.history.observed().watches, query.toString()),
);
