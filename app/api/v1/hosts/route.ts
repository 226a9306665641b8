import { readingAll } from "@/server/api/http/route";
import { hostsOf } from "@/server/queries/hosts";

export const GET = readingAll(({ reader }) => ({ items: hostsOf(reader) }));
