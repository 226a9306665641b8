import { readingAll } from "@/server/http/route";

export const GET = readingAll(({ ask }) => ask("auditChain"));
