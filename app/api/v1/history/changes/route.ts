import { readingAll } from "@/server/api/http/route";

export const GET = readingAll(({ askJson, engine, query }) =>
  askJson("transitions", engine.history.observed().watches, query.toString()),
);
