import type { Rule } from "@/lib/model/kinds/rules";
import { fitsGlob } from "./glob";
import { type SimpleCommand, simpleCommandsIn } from "./shell";

/** What the hook and the preview need of a rule. */
export type ToolRule = Pick<Rule, "id" | "pattern" | "action" | "until" | "overrides"> & {
  tool: string;
};

export interface ToolCall {
  tool: string;
  /** The command, path or address that it acts on. See `callTargetOf`. */
  target: string;
  /** The agent's working folder, so that a pattern can be a relative path. */
  cwd: string | null;
}

export interface Ruling {
  action: ToolRule["action"];
  rule: ToolRule;
  /** The command or path that the rule matched. Null if the command could not be read. */
  matched: string | null;
}

const TARGET_FIELDS = ["command", "file_path", "notebook_path", "url", "path", "pattern", "query"];

/** What a call acts on. For a tool with none of the usual fields, that is its input as JSON. */
export function callTargetOf(input: Record<string, unknown>): string {
  const named = TARGET_FIELDS.map((name) => input[name]).find((value) => typeof value === "string");
  return named ?? JSON.stringify(input);
}

function fitsTool({ tool }: Pick<ToolRule, "tool">, name: string): boolean {
  return tool.split("|").some((each) => fitsGlob(name.toLowerCase(), each.trim().toLowerCase()));
}

/** One thing that a call acts on: a command of its line, or its path. */
interface Subject {
  /** How it is named to an operator. */
  text: string;
  /** The texts by which any rule matches it. */
  names: string[];
  /** Further texts by which an `ask` or a `deny` rule matches it. */
  looseNames: string[];
}

function subjectOfCommand({ text, whole, spellings }: SimpleCommand): Subject {
  // The space lets `git push *` catch a bare `git push`.
  const looseNames = [text, whole, ...spellings].flatMap((each) => [each, `${each} `]);
  return { text, names: [text, whole], looseNames };
}

/** The usual home folders. The server, which previews a rule, does not know the agent's own. */
const HOME = /^\/(root|(home|Users)\/[^/]+)(?=\/|$)/;

/** A URL's host in one spelling: lower case, ASCII, and without a closing dot. */
function hostnameOf(url: string): string {
  return new URL(url).hostname.replace(/\.$/, "");
}

/** A pattern may name a path whole, from the working folder or by its name, and a URL by its host. */
function subjectOfPath({ target, cwd }: ToolCall): Subject {
  if (/^https?:/i.test(target) && URL.canParse(target)) {
    const hostname = hostnameOf(target);
    return { text: target, names: [target], looseNames: [hostname, `domain:${hostname}`] };
  }
  const isWhole = target.startsWith("/");
  if (!isWhole && (cwd === null || /^\{|:\/\//.test(target)))
    return { text: target, names: [target], looseNames: [] };
  const folders: string[] = [];
  for (const name of (isWhole ? target : `${cwd ?? ""}/${target}`).split("/")) {
    if (name === "..") folders.pop();
    else if (name !== "" && name !== ".") folders.push(name);
  }
  const path = `/${folders.join("/")}`;
  const from = (folder: string): string[] =>
    path.startsWith(`${folder}/`)
      ? ["", "./"].map((start) => start + path.slice(folder.length + 1))
      : [];
  const names = [path, ...(cwd === null ? [] : from(cwd)), folders.at(-1) ?? ""];
  // After a `cd` into a subfolder, a relative pattern must still match. So it may start at any
  // folder above the working one.
  const above = (cwd ?? "").split("/").map((_, end, all) => all.slice(0, end).join("/"));
  const others = [...above.filter(Boolean).flatMap(from), path.replace(HOME, "~")];
  // The slash lets `keys/*` catch a search of the folder `keys`.
  const looseNames = [...names, ...others].flatMap((each) => [each, `${each}/`]);
  if (isWhole) return { text: path, names, looseNames };
  // As it is written, `docs/../keys` would fit a rule that allows `docs/*`.
  const stepsBack = target
    .replace(/^(\.\.\/)+/, "")
    .split("/")
    .includes("..");
  return stepsBack
    ? { text: path, names, looseNames: [...looseNames, target] }
    : { text: target, names: [target], looseNames };
}

/** Spells a pattern with folders and without, for each of its first `most` double stars. */
function withAnyFolders(pattern: string, most = 4): string[] {
  if (most === 0 || !pattern.includes("**/")) return [pattern];
  return ["", "*/"].flatMap((each) => withAnyFolders(pattern.replace("**/", each), most - 1));
}

/** A host's name in any script, which may hold stars. */
const HOST = /^[\p{L}\p{M}\p{N}*.-]+\.[\p{L}\p{M}]+\.?$/u;

/** Spells a pattern that names a host as a call's host is spelt. Other patterns give nothing. */
function asDomain(pattern: string): string[] {
  const name = pattern.replace(/^domain:/, "");
  const url = `http://${name}`;
  return HOST.test(name) && URL.canParse(url) ? [`domain:${hostnameOf(url)}`] : [];
}

/** A pattern, and what it means in Claude Code's own settings, from which people copy their rules. */
function readingsOf(pattern: string): string[] {
  const meant = pattern
    .replace(/:\*$/, " *")
    .replace(/^\/\//, "/")
    .replace(/^domain:.*/, (domain) => domain.toLowerCase());
  return [...new Set([pattern, ...withAnyFolders(meant), ...asDomain(pattern)])];
}

/** Whether a command that is known only up to a point could turn out to fit a rule. */
function mayFit(
  { pattern }: ToolRule,
  { text, knownStart, hasUnknownFolder }: SimpleCommand,
): boolean {
  const [start = "", ...rest] = (pattern ?? "").split(/[*?]/);
  if (hasUnknownFolder) {
    // A folder after a star, as in `*/.env*`, counts only if the rest fits the command.
    const afterFolder = /^\S*\/(.*)/.exec(pattern ?? "")?.[1];
    const fitsRest = (reading: string): boolean =>
      [text, `${text} `].some((each) => fitsGlob(each, reading));
    if (/^\S*\//.test(start) || (afterFolder && readingsOf(afterFolder).some(fitsRest)))
      return true;
  }
  if (knownStart === null) return false;
  // A pattern that starts with `*` could fit any command with a variable, and would hold them all.
  return (
    start.startsWith(knownStart) ||
    (start !== "" && rest.length > 0 && knownStart.startsWith(start))
  );
}

/**
 * What the rules say of a call, or null if none concerns it. The strictest match wins. Each command
 * of a line of shell is matched by itself, and the line is allowed only if all of them are.
 */
export function judgeCall(all: ToolRule[], call: ToolCall, now: number): Ruling | null {
  // Monitor runs a line of shell too, so a rule that holds or denies it in Bash does so there.
  const isShell =
    call.tool === "Bash" || (call.tool === "Monitor" && !call.target.startsWith('{"'));
  const concerns = (rule: ToolRule): boolean =>
    fitsTool(rule, call.tool) || (isShell && rule.action !== "allow" && fitsTool(rule, "Bash"));
  const rules = all.filter(
    (rule) => concerns(rule) && (rule.until === null || Date.parse(rule.until) > now),
  );
  if (rules.length === 0) return null;
  const commands = isShell ? simpleCommandsIn(call.target) : null;
  const subjects = commands?.map(subjectOfCommand) ?? [subjectOfPath(call)];
  const pipesAndLine = commands
    ? [...commands.flatMap(({ pipe }) => pipe ?? []), call.target.trim()]
    : [];
  const spans = pipesAndLine.map((text): Subject => ({ text, names: [text], looseNames: [] }));
  const fits = ({ pattern }: ToolRule, texts: string[]): boolean =>
    texts.some((text) => fitsGlob(text, pattern ?? "*"));
  const catches = ({ pattern }: ToolRule, { names, looseNames }: Subject): boolean =>
    readingsOf(pattern ?? "*").some((reading) =>
      [...names, ...looseNames].some((text) => fitsGlob(text, reading)),
    );
  const rulesThat = (action: ToolRule["action"]): ToolRule[] =>
    rules.filter((rule) => rule.action === action);
  const allowing = ({ names }: Subject): ToolRule[] =>
    rulesThat("allow").filter((rule) => fits(rule, names));
  const isOverridden = (rule: ToolRule, subject: Subject): boolean =>
    rule.action === "ask" && allowing(subject).some(({ overrides }) => overrides === rule.id);

  // A `deny` rule wins over an `ask` rule, and both win over an `allow` rule.
  const strict = [...rulesThat("deny"), ...rulesThat("ask")];
  for (const rule of strict) {
    // A pipe or the whole line counts only for a pattern that spans commands, such as `curl * | sh`.
    const own = subjects.filter((each) => catches(rule, each));
    const matches = own.length > 0 ? own : spans.filter((each) => catches(rule, each));
    const matched = matches.find((each) => !isOverridden(rule, each));
    if (matched) return { action: rule.action, rule, matched: matched.text };
  }
  // Hold a command with a variable in it if it could turn out to match one of those rules.
  const doubtful = strict.find((rule) =>
    commands?.some((each) => mayFit(rule, each) && !fits(rule, [each.text])),
  );
  if (doubtful) return { action: "ask", rule: doubtful, matched: null };

  // Allow only a call that is fully known, redirects to no file, and is allowed in every part.
  const isPlain =
    commands?.every(
      (each) => each.knownStart === null && !each.hasUnknownFolder && !each.writesFile,
    ) ?? true;
  const allowances = subjects.map((each) => allowing(each)[0]);
  const [rule] = allowances;
  return rule && isPlain && allowances.every(Boolean)
    ? { action: "allow", rule, matched: call.target }
    : null;
}

/** The narrowest pattern that fits a text. A `*` in a command must not come to mean any text. */
export function patternFor(text: string): string {
  return text.replaceAll("*", "?");
}

export function ruleInWords({ tool, pattern }: Pick<ToolRule, "tool" | "pattern">): string {
  return `${tool === "*" ? "any tool" : tool}${pattern === null ? "" : `: ${pattern}`}`;
}
