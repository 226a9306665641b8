import { readingAll } from "@/server/http/route";
import { hostsOf } from "@/server/queries/hosts";

export const GET = readingAll(({ reader }) => ({ items: hostsOf(reader) }));
