import { watchedDatabases } from "@/server/console/databases";
import { readingAll } from "@/server/http/route";

export const GET = readingAll(({ reader }) => ({ items: watchedDatabases(reader) }));
