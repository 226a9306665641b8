import { readingAll } from "@/server/api/http/route";
import { watchedDatabases } from "@/server/research/sql/databases";

export const GET = readingAll(({ reader }) => ({ items: watchedDatabases(reader) }));
