import { SECTIONS } from "@/lib/companions/caii";
import {
  GateDecision,
  Impasse,
  PhaseAction,
  Reasoning,
  type Stage,
  type Step,
} from "@/lib/model/kinds/tasks";
import { type Fields, fieldsOf } from "@/server/platform/fields";
import { parseJson } from "@/server/platform/json-file";

interface Section {
  title: string;
  text: string;
}

/**
 * Splits a text into sections at the lines that match `start`, whose first group is the title.
 * Fenced code is never split.
 */
function splitSections(text: string, start: RegExp): { lead: string; sections: Section[] } {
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
  /^\s*(?:#+ |[-*] )?\**((?:un)?known (?:un)?knowns|open|hidden|blind|unknown)\b(?: ?\([^)]*\))?(?:\**:\**|\**\s*$|(?<=^#.*) .*$)(.*)/i;

/**
 * Reads a section's JSON object, from its fenced block if it has one. A section of prose gives a
 * reader with no fields.
 */
function jsonIn(section: string): Fields {
  const text = /^```json\n([^]*?)^```/im.exec(section)?.[1] ?? section;
  try {
    return fieldsOf(
      parseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)).value,
      "utc",
    );
  } catch {
    return fieldsOf(null, "utc");
  }
}

/** The quadrants are headings, labelled lines, or the members of a JSON object. */
function readJohari(text: string): Step["johari"] {
  const { sections } = splitSections(text, QUADRANT);
  const json = jsonIn(text);
  const quadrant = (name: string, other: string): string | null =>
    sections.find(({ title }) => [name, other].includes(title.toLowerCase()))?.text ||
    json
      .list(name, other.replace(" ", "_"))
      .map((item) => (typeof item === "string" ? item : JSON.stringify(item)))
      .join("\n\n") ||
    null;
  return {
    open: quadrant("open", "known knowns"),
    hidden: quadrant("hidden", "known unknowns"),
    blind: quadrant("blind", "unknown knowns"),
    unknown: quadrant("unknown", "unknown unknowns"),
  };
}

/**
 * Returns the last of `words` that follows a label on a line or, with `mayStandAlone`, fills a
 * line. A word in prose or in a list of choices such as `PASS | FAIL` does not count.
 */
function stated<W extends string>(
  text: string,
  label: string,
  words: readonly W[],
  mayStandAlone = false,
): W | null {
  const any = words.map((word) => word.replace(/[-_]/, "[-_ ]")).join("|");
  const alone = mayStandAlone ? "|[-\\s]*(?![-\\s])(?=\\S+\\s*$)" : "";
  const line = new RegExp(
    `^(?:.{0,40}(?:${label})[^:]{0,20}:${alone})\\s*(${any})(?![\\w-]|\\s*[|/])`,
    "i",
  );
  const plain = (word: string): string => word.toUpperCase().replace(/[-_ ]/, "");
  const last = text
    .replace(/[*`"]/g, "")
    // A heading that is only a label has its value on the next line.
    .replace(new RegExp(`^#+ +(${label})[ :]*[\\r\\n]\\s*`, "gim"), "$1: ")
    .split(/\r\n?|\n/)
    .flatMap((each) => line.exec(each)?.[1] ?? [])
    .at(-1);
  return words.find((word) => plain(word) === plain(last ?? "")) ?? null;
}

/** The validations of CAII's skills give a verdict, in other words than the gate decision's. */
const OTHER_GATE_NAMES = new Map<string, Step["outcome"]>([
  ["GO", "PASS"],
  ["CONDITIONAL", "CONDITIONAL_PASS"],
  ["NO-GO", "FAIL"],
]);

function gateIn(text: string, label: string): Step["outcome"] {
  const name = stated(text, label, [...GateDecision.options, ...OTHER_GATE_NAMES.keys()]);
  return OTHER_GATE_NAMES.get(name ?? "") ?? GateDecision.safeParse(name).data ?? null;
}

function outcomeIn(text: string, stage: Stage): Step["outcome"] {
  const labels = "outcome|decision|result|status|verdict|action|recommendation";
  // Only the validation and memory stages state these outcomes. Other stages write PASS and
  // "continue" about lesser things, such as one item of a checklist.
  const gate = (label: string): Step["outcome"] =>
    stage === "validation" ? gateIn(text, label) : null;
  const action = stage === "memory" ? stated(text, "action", PhaseAction.options) : null;
  return (
    gate("gate[ _]decision") ??
    action ??
    stated(text, labels, Reasoning.options, true) ??
    gate("verdict")
  );
}

/** Some of CAII's templates call two of the impasses by other names. */
const OTHER_IMPASSE_NAMES = new Map<string, Impasse>([
  ["KNOWLEDGE_GAP", "MISSING-KNOWLEDGE"],
  ["CONSTRAINT_CONFLICT", "CONFLICT"],
]);

/** Whether a report's "impasse detected" line says yes. Null if it has no such line. */
export function detectsImpasse(text: string): boolean | null {
  const answer = stated(text, "impasse[ _]detected", ["YES", "TRUE", "NO", "FALSE"]);
  return answer && (answer === "YES" || answer === "TRUE");
}

function impasseIn(text: string): Impasse | null {
  if (detectsImpasse(text) === false) return null;
  const names = [...Impasse.options, ...OTHER_IMPASSE_NAMES.keys()];
  const name = stated(text, "impasse|type", names, true);
  return OTHER_IMPASSE_NAMES.get(name ?? "") ?? Impasse.safeParse(name).data ?? null;
}

const LIST_ITEM = /^(?:[-*]|\d+\.)\s+(?:\[.\]\s+)?(.+)/;

/** Questions are a JSON list, or the items of a Markdown one. */
function readQuestions(text: string): string[] {
  const json = jsonIn(text);
  if (json.raw("questions") === null)
    return splitSections(text, LIST_ITEM).sections.flatMap(({ title }) =>
      title.includes("?") ? title : [],
    );
  return json
    .list("questions")
    .flatMap((each) => (typeof each === "string" ? each : (json.of(each).text("question") ?? [])));
}

export function readStep(text: string, stage: Stage): Omit<Step, "stage" | "transition" | "at"> {
  const headed = (start: RegExp): Section[] => splitSections(text, start).sections;
  const outer = headed(/^ {0,3}##\s+(Section\s+\d.*)/i);
  // Some of CAII's prompts give the headings one level lower, and CAII reads those too.
  const sections = outer.length > 0 ? outer : headed(/^ {0,3}###\s+(Section\s+\d.*)/i);
  const section = (number: number): string | undefined =>
    sections.find(({ title }) => /\d+/.exec(title)?.[0] === String(number))?.text;
  return {
    overview: section(1) || null,
    johari: readJohari(section(2) ?? ""),
    directives: section(3) || null,
    missing: SECTIONS.flatMap((name, number) =>
      section(number) === undefined ? `Section ${number}: ${name}` : [],
    ),
    questions: readQuestions(section(4) ?? ""),
    outcome: outcomeIn(text, stage),
    impasse: impasseIn(text),
  };
}

/**
 * Matches fenced code, an HTML comment or a horizontal rule. A comment may not contain `<!--`, so
 * that many unclosed comments do not take quadratic time.
 */
const FENCE_OR_FILLER = /(^ {0,3}(```|~~~)[^]*?^ {0,3}\2)|<!--(?:(?!<!--)[^])*?-->|^-{3,}[ \t]*$/gm;
/** Matches the Index section, up to a horizontal rule, the next `##` heading or the end. */
const INDEX = /^## +index\b(?: *\(.*\))?[ \t]*$[^]*?(?=^-{3,}[ \t]*$|^## |(?![^]))/im;

/**
 * Splits a learnings file into entries: by heading, or else by list item, or else as one entry
 * called `name`. The Index section only repeats the entries and HTML comments are placeholders, so
 * both are dropped.
 */
export function readLearnings(file: string, name: string): Section[] {
  const text = file.replace(INDEX, "").replace(FENCE_OR_FILLER, "$1");
  const headed = splitSections(text, /^#{2,3}\s+(.+)/);
  const untitled = (lead: string): string => lead.replace(/^# .*/, "").trim();
  const { lead, sections } = headed.sections.length > 0 ? headed : splitSections(text, LIST_ITEM);
  const entries = sections.filter((each) => each.text !== "" || headed.sections.length === 0);
  const opening = { title: /^# (.+)/.exec(lead)?.[1] ?? name, text: untitled(lead) };
  // Text above an Index section describes the file, and is not an entry.
  return opening.text === "" || INDEX.test(file) ? entries : [opening, ...entries];
}
