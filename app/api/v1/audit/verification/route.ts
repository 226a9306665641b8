import { readingAll } from "@/server/http/route";
import { verifyChain } from "@/server/journal/chain";

export const GET = readingAll(({ engine }) => verifyChain(engine.journal.links()));
