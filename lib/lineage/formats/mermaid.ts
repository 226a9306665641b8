import type { Lineage } from "@/lib/lineage/model";
import { isConfirmedLink, linkStatusOf } from "@/lib/lineage/wording";

/** Whatever could be syntax, Markdown or HTML becomes one of Mermaid's entity codes. */
function escaped(text: string): string {
  return text
    .replace(/[\s\p{C}]+/gu, " ")
    .replace(/[^\p{L}\p{N} .,-]/gu, (mark) => `#${mark.codePointAt(0) ?? 32};`);
}

export function asMermaid({ nodes, edges, traces }: Lineage): string {
  const several = new Set(nodes.map(({ agent }) => agent)).size > 1;
  const lines = [
    ...nodes.map(({ id, key, agent }) => {
      const label = several && agent !== null ? `${key} (${agent})` : key;
      return `d${id}["${escaped(label) || " "}"]`;
    }),
    ...edges.map((edge) => {
      const arrow = isConfirmedLink(edge) ? "-->" : "-.->";
      return `d${edge.parentId} ${arrow}|"${linkStatusOf(edge)}"| d${edge.childId}`;
    }),
    ...traces.map(({ id }) => `style d${id} stroke-width:4px`),
  ];
  return `flowchart LR\n${lines.map((line) => `  ${line}\n`).join("")}`;
}
