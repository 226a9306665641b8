import type { Lineage } from "@/lib/lineage/model";
import { asMarkdown } from "./markdown";
import { asMermaid } from "./mermaid";
import { asProv } from "./prov";
import { asSvg } from "./svg";

interface Format {
  extension: string;
  type: string;
  write: (lineage: Lineage, origin: string) => string;
}

export const LINEAGE_FORMATS = {
  markdown: { extension: "md", type: "text/markdown", write: asMarkdown },
  svg: { extension: "svg", type: "image/svg+xml", write: asSvg },
  mermaid: { extension: "mmd", type: "text/plain", write: asMermaid },
  prov: { extension: "prov.json", type: "application/json", write: asProv },
} satisfies Record<string, Format>;
