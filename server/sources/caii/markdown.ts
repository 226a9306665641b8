import { SECTIONS } from "@/lib/caii";
import { Impasse, Step } from "@/lib/model/companions";
import { parseJson } from "@/server/sources/files/json-file";
import { fieldsOf } from "@/server/sources/values/fields";

interface Section {
  title: string;
  text: string;
}

/** Cuts a text at the lines that `start` matches, whose first group is the title. Fenced code is never cut. */
function cut(text: string, start: RegExp): { lead: string; sections: Section[] } {
  const lead = { title: "", text: "" };
  const sections: Section[] = [];
  let fenced = false;
  for (const line of text.split(/\r\n?|\n/)) {
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    const found = fenced ? null : start.exec(line);
    if (found) sections.push({ title: found[1]?.trim() ?? "", text: `${found[2] ?? ""}\n` });
    else (sections.at(-1) ?? lead).text += `${line}\n`;
  }
  return {
    lead: lead.text.trim(),
    sections: sections.map((each) => ({ ...each, text: each.text.trim() })),
  };
}

const QUADRANT =
  /^\s*(?:#+ |[-*] )?\**(open|hidden|blind|unknown)\b(?: ?\([^)]*\))?(?:\**:\**|\**\s*$|(?<=^#.*) .*$)(.*)/i;

/** The quadrants are headings, labelled lines, or the members of a JSON object. */
function readJohari(text: string): Step["johari"] {
  const { sections } = cut(text, QUADRANT);
  let json: unknown = null;
  try {
    json = parseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)).value;
  } catch {
    // Then it is prose.
  }
  const quadrant = (name: string): string | null =>
    sections.find(({ title }) => title.toLowerCase() === name)?.text ||
    fieldsOf(json, "utc")
      .list(name)
      .map((item) => (typeof item === "string" ? item : JSON.stringify(item)))
      .join("\n\n") ||
    null;
  return {
    open: quadrant("open"),
    hidden: quadrant("hidden"),
    blind: quadrant("blind"),
    unknown: quadrant("unknown"),
  };
}

/** The last of `words` that a line states after a label, or alone. Prose and lists of choices state none. */
function stated<W extends string>(text: string, label: string, words: readonly W[]): W | null {
  const any = words.map((word) => word.replace(/[-_]/, "[-_ ]")).join("|");
  const line = new RegExp(
    `^(?:.{0,40}(?:${label})[^:]{0,20}:|[-\\s]*(?![-\\s])(?=\\S+\\s*$))\\s*(${any})(?![\\w-]|\\s*[|/])`,
    "i",
  );
  const plain = (word: string): string => word.toUpperCase().replace(/[-_ ]/, "");
  const last = text
    .replace(/[*`"]/g, "")
    .split(/\r\n?|\n/)
    .flatMap((each) => line.exec(each)?.[1] ?? [])
    .at(-1);
  return words.find((word) => plain(word) === plain(last ?? "")) ?? null;
}

export function readStep(text: string): Omit<Step, "stage" | "at"> {
  const { sections } = cut(text, /^ {0,3}##\s+(Section\s+\d.*)/i);
  const section = (number: number): string | undefined =>
    sections.find(({ title }) => /\d+/.exec(title)?.[0] === String(number))?.text;
  return {
    overview: section(1) || null,
    johari: readJohari(section(2) ?? ""),
    directives: section(3) || null,
    missing: SECTIONS.flatMap((name, number) =>
      section(number) === undefined ? `Section ${number}: ${name}` : [],
    ),
    outcome: stated(
      text,
      "outcome|decision|result|status|verdict|action|recommendation",
      Step.shape.outcome.unwrap().options,
    ),
    impasse: stated(text, "impasse|type", Impasse.options),
  };
}

/** A file's entries: what is under its headings, else its list's items, else all of it under `name`. */
export function readLearnings(text: string, name: string): Section[] {
  const headed = cut(text, /^#{2,3}\s+(.+)/);
  const untitled = (lead: string): string => lead.replace(/^# .*/, "").trim();
  const { lead, sections } =
    headed.sections.length > 0 ? headed : cut(text, /^(?:[-*]|\d+\.)\s+(?:\[.\]\s+)?(.+)/);
  const entries = sections.filter((each) => each.text !== "" || headed.sections.length === 0);
  const opening = { title: /^# (.+)/.exec(lead)?.[1] ?? name, text: untitled(lead) };
  return opening.text === "" ? entries : [opening, ...entries];
}
