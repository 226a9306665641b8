import { ROW_FORMATS } from "@/lib/export/formats";
import { download, inChunks } from "@/server/export/download";
import { readingAll } from "@/server/http/route";
import { auditLines } from "@/server/journal/audit-file";

export const GET = readingAll(({ engine }) => {
  const lines = auditLines(engine.journal.links(), engine.signer);
  return download(inChunks(lines, String), ROW_FORMATS.ndjson, "audit.ndjson");
});
