import { readingAll } from "@/server/api/http/route";

export const GET = readingAll(({ ask }) => ask("auditChain"));
