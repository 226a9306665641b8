import { Refusal } from "@/lib/errors/refusal";
import { BOX } from "@/lib/lineage/layers";
import { drawingOf, linkedPart, MOST_DRAWN } from "@/lib/lineage/layout";
import type { Lineage } from "@/lib/lineage/model";
import { linkReasonOf, isConfirmedLink } from "@/lib/lineage/wording";
import { escapeMarkup } from "@/lib/text/escape";

const LEGEND = "Arrows run from parent to child. Dashed: inferred, and not yet confirmed.";

export function asSvg(lineage: Lineage): string {
  const drawing = drawingOf(linkedPart(lineage));
  if (drawing === null) {
    const most = `${MOST_DRAWN.nodes} decisions and ${MOST_DRAWN.edges} links`;
    throw new Refusal(
      422,
      `A drawing holds up to ${most}. Name a decision, or use another format.`,
    );
  }
  const width = Math.max(drawing.width, 480);
  const height = drawing.height + 28;
  const arrows = drawing.arrows.map(({ edge, path }) => {
    const dashes = isConfirmedLink(edge) ? "" : ' stroke-dasharray="6 4"';
    return `<path d="${path}"${dashes}><title>${escapeMarkup(linkReasonOf(edge))}</title></path>`;
  });
  const boxes = drawing.boxes.map(({ decision, x, y, lines }) => {
    const fill = lineage.traces.some(({ id }) => id === decision.id) ? "#ff9900" : "#cc99cc";
    const top = BOX.height / 2 + 12.5 - 8 * lines.length;
    return [
      `<g transform="translate(${x} ${y})">`,
      `<title>${escapeMarkup(`${decision.key} (${decision.agent ?? "no agent"})`)}</title>`,
      `<rect width="${BOX.width}" height="${BOX.height}" rx="14" fill="${fill}"/>`,
      ...lines.map(
        (line, place) => `<text x="12" y="${top + 16 * place}">${escapeMarkup(line)}</text>`,
      ),
      "</g>",
    ].join("");
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12">
<title>Decision lineage</title>
<marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0,0L8,4L0,8Z" fill="#9999ff"/></marker>
<rect width="100%" height="100%"/>
<g fill="none" stroke="#9999ff" stroke-width="1.5" marker-end="url(#head)">
${arrows.join("\n")}
</g>
${boxes.join("\n")}
<text x="16" y="${height - 12}" fill="#cccccc">${LEGEND}</text>
</svg>
`;
}
