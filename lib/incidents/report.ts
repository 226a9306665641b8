import { incidentInWords, type SpannedIncident } from "@/lib/model/kinds/incidents";
import { escapeMarkdown, escapeMarkup } from "@/lib/text/escape";
import { revealInvisible } from "@/lib/text/invisible";
import { dollarsInWords, formatNumber } from "@/lib/text/words";
import { spanInWords } from "@/lib/time/moment";
import { type IncidentTimeline, TimelineSort } from "./model";

/** A table of the report, as plain text. Each format escapes it in its own way. */
interface Section {
  title: string;
  heads: string[];
  rows: string[][];
}

function timeOf(at: string): string {
  return `${at.slice(0, 10)} ${at.slice(11, 19)}`;
}

function costOfIncident({ cost, costUsd }: SpannedIncident): string | null {
  const amounts = [
    costUsd !== null && dollarsInWords(costUsd),
    cost !== null && `${formatNumber(cost)} budget units`,
  ];
  return amounts.filter(Boolean).join(" and ") || null;
}

function sectionsOf(
  incident: SpannedIncident,
  { entries, omissions }: IncidentTimeline,
): Section[] {
  const { at, endedAt, agents, causes, firstCause, acknowledgedBy, notes } = incident;
  const facts = [
    ["Began (UTC)", timeOf(at)],
    ["Ended (UTC)", endedAt ? timeOf(endedAt) : "It was still going on"],
    ["Agents", agents.join(", ") || "The whole mesh"],
    ["Cost", costOfIncident(incident) ?? "No data: no run in it states a cost"],
    ...(causes.length > 0
      ? [["First cause", firstCause ?? "No data: only refusals were recorded"]]
      : []),
    ["Acknowledged by", acknowledgedBy ?? "Nobody"],
    ...omissions.map((omission) => ["Left out", omission]),
  ];
  return [
    { title: "Summary", heads: ["What", "Value"], rows: facts },
    {
      title: "Causes",
      heads: ["Times", "Error", "Role"],
      rows: causes.map(({ count, text, refusal }) => [
        formatNumber(count),
        text,
        refusal ? "a refusal to start" : "a cause",
      ]),
    },
    {
      title: "Notes",
      heads: ["When (UTC)", "Who", "Note"],
      rows: notes.map(({ at, by, text }) => [timeOf(at), by, text]),
    },
    {
      title: "Timeline",
      heads: ["From (UTC)", "Until", "Times", "What", "Agent", "Text"],
      rows: entries.map(({ at, lastAt, count, sort, agent, text }) => [
        timeOf(at),
        count > 1 ? timeOf(lastAt) : "",
        formatNumber(count),
        sort,
        agent ?? "",
        text,
      ]),
    },
  ].filter(({ rows }) => rows.length > 0);
}

function asMarkdown(incident: SpannedIncident, timeline: IncidentTimeline): string {
  const safe = (text: string): string => escapeMarkdown(revealInvisible(text));
  // A bar ends a table's cell even inside a code span.
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => safe(cell).replace(/(?<!\\)\|/g, "\\|")).join(" | ")} |`;
  const blocks = sectionsOf(incident, timeline).flatMap(({ title, heads, rows }) => [
    `## ${title}`,
    [line(heads), `|${" --- |".repeat(heads.length)}`, ...rows.map(line)].join("\n"),
  ]);
  return `${[`# ${safe(incident.description ?? "")}`, safe(incidentInWords(incident)), ...blocks].join("\n\n")}\n`;
}

const COLOURS = ["#b03a3a", "#5b5bd6", "#c97a00", "#9a5b9a", "#2f7d5b"];
const CHART = { width: 900, height: 160, left: 40 };

function chartOf({ buckets, stepMs }: IncidentTimeline): string {
  const { width, height, left } = CHART;
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  const most = Math.max(1, ...buckets.map(({ counts }) => sum(counts)));
  const step = (width - left) / buckets.length;
  const unit = height / most;
  const bars = buckets.flatMap(({ at, counts }, column) =>
    counts.flatMap((count, part) => {
      const box = `x="${left + column * step}" y="${height - unit * sum(counts.slice(0, part + 1))}" width="${step - 1}" height="${unit * count}"`;
      const title = `${timeOf(at)}: ${count}, ${TimelineSort.options[part] ?? ""}`;
      return count > 0
        ? `<rect ${box} fill="${COLOURS[part] ?? ""}"><title>${title}</title></rect>`
        : [];
    }),
  );
  const legend = TimelineSort.options.flatMap((sort, part) =>
    buckets.some(({ counts }) => counts[part])
      ? `<span style="color:${COLOURS[part] ?? ""}">■ ${sort}s</span>`
      : [],
  );
  return `<figure><svg role="img" aria-label="Events over time" viewBox="0 0 ${width} ${height + 20}" font-size="12">
<text y="12">${most}</text><text y="${height}">0</text><path d="M${left} ${height}H${width}" stroke="#888"/>${bars.join("")}
<text x="${left}" y="${height + 16}">${timeOf(buckets[0]?.at ?? "")}</text>
<text x="${width}" y="${height + 16}" text-anchor="end">${timeOf(buckets.at(-1)?.at ?? "")}</text></svg>
<figcaption>Events in each period of ${spanInWords(stepMs)}, in UTC. ${legend.join(" ")}</figcaption></figure>`;
}

function asHtml(incident: SpannedIncident, timeline: IncidentTimeline): string {
  const safe = (text: string): string => escapeMarkup(revealInvisible(text));
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${safe(cell)}</${tag}>`).join("")}</tr>`;
  const tables = sectionsOf(incident, timeline).map(
    ({ title, heads, rows }) =>
      `<h2>${title}</h2>\n<table>${row("th", heads)}\n${rows.map((cells) => row("td", cells)).join("\n")}</table>`,
  );
  const title = safe(incident.description ?? "");
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>body{font:15px/1.5 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem}figure{margin:0}table{border-collapse:collapse;width:100%}th,td{text-align:left;vertical-align:top;padding:.25rem .75rem .25rem 0;border-bottom:1px solid #ddd;white-space:pre-wrap}</style>
<h1>${title}</h1>
<p>${safe(incidentInWords(incident))}</p>
${[chartOf(timeline), ...tables].join("\n")}
</html>
`;
}

/** The formats of a post-mortem. A format's name is also its file extension. */
export const REPORT_FORMATS = {
  md: { label: "Markdown", type: "text/markdown", write: asMarkdown },
  html: { label: "HTML", type: "text/html", write: asHtml },
};
