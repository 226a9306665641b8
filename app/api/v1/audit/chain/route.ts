import { ROW_FORMATS } from "@/lib/api/row-formats";
import { readingAll } from "@/server/api/http/route";
import { auditLines } from "@/server/journal/audit-file";
import { download, inChunks } from "@/server/research/export/download";

export const GET = readingAll(({ engine }) => {
  const lines = auditLines(engine.journal.links(), engine.signer);
  return download(inChunks(lines, String), ROW_FORMATS.ndjson, "audit.ndjson");
});
