import { fileNameOf, formatAmong } from "@/lib/api/row-formats";
import { LINEAGE_FORMATS } from "@/lib/lineage/formats/formats";
import type { Lineage } from "@/lib/lineage/model";

export interface LineageFile {
  content: string;
  type: string;
  name: string;
}

export function lineageFile(lineage: Lineage, query: URLSearchParams, origin: string): LineageFile {
  const format = formatAmong(LINEAGE_FORMATS, query.get("format") ?? "markdown");
  const { write, type, extension } = LINEAGE_FORMATS[format];
  const name = fileNameOf(["lineage", query.get("decision")], extension);
  return { content: write(lineage, origin), type, name };
}
