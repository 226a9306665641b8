import { fileNameOf } from "@/lib/export/formats";
import { LINEAGE_FORMATS } from "@/lib/lineage/formats/formats";
import type { Lineage } from "@/lib/lineage/model";
import { download, formatAmong } from "./download";

export function exportLineage(lineage: Lineage, query: URLSearchParams, origin: string): Response {
  const format = formatAmong(LINEAGE_FORMATS, query.get("format") ?? "markdown");
  const { write, type, extension } = LINEAGE_FORMATS[format];
  const name = fileNameOf(["lineage", query.get("decision")], extension);
  return download(write(lineage, origin), type, name);
}
