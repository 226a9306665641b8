import { Readable } from "node:stream";
import { readingAll } from "@/server/http/route";
import { auditLines } from "@/server/journal/audit-file";

export const GET = readingAll(({ engine }) => {
  const lines = Readable.from(auditLines(engine.journal.links(), engine.signer), {
    objectMode: false,
  });
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- Node's stream is the web's
  return new Response(Readable.toWeb(lines) as ReadableStream, {
    headers: {
      "content-type": "application/x-ndjson",
      "content-disposition": 'attachment; filename="audit.ndjson"',
    },
  });
});
