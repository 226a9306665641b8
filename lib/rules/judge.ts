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

/** The ways in which a pattern may name a path: whole, from the working folder, or by its name. */
function spellingsOf({ target, cwd }: ToolCall): string[] {
  if (!target.startsWith("/")) return [target];
  const folders: string[] = [];
  for (const name of target.split("/")) {
    if (name === "..") folders.pop();
    else if (name !== "" && name !== ".") folders.push(name);
  }
  const path = `/${folders.join("/")}`;
  const relative = cwd !== null && path.startsWith(`${cwd}/`) ? [path.slice(cwd.length + 1)] : [];
  return [path, ...relative, folders.at(-1) ?? ""];
}

/** Whether a command that is known only up to a point could turn out to fit a rule. */
function mayFit({ pattern }: ToolRule, { knownStart }: SimpleCommand): boolean {
  return (
    knownStart !== null &&
    (knownStart === "" || (pattern ?? "").split(/[*?]/)[0]?.startsWith(knownStart) === true)
  );
}

/**
 * What the rules say of a call, or null if none concerns it. The strictest match wins. Each command
 * of a line of shell is matched by itself, and the line is allowed only if all of them are.
 */
export function judgeCall(all: ToolRule[], call: ToolCall, now: number): Ruling | null {
  const rules = all.filter(
    (rule) => fitsTool(rule, call.tool) && (rule.until === null || Date.parse(rule.until) > now),
  );
  if (rules.length === 0) return null;
  const commands = call.tool === "Bash" ? simpleCommandsIn(call.target) : null;
  const texts = commands
    ? [...commands.map(({ text }) => text), call.target.trim()]
    : spellingsOf(call);
  const fits = ({ pattern }: ToolRule, text: string): boolean => fitsGlob(text, pattern ?? "*");
  const those = (action: ToolRule["action"]): ToolRule[] =>
    rules.filter((rule) => rule.action === action);
  const allowing = (text: string): ToolRule[] =>
    those("allow").filter((rule) => (commands ? [text] : texts).some((each) => fits(rule, each)));
  const isOverridden = (rule: ToolRule, text: string): boolean =>
    rule.action === "ask" && allowing(text).some(({ overrides }) => overrides === rule.id);

  const strict = [...those("deny"), ...those("ask")];
  for (const rule of strict) {
    // The whole line counts only for a pattern that spans commands, such as `curl * | sh`.
    const own = commands ? texts.slice(0, -1).filter((text) => fits(rule, text)) : [];
    const matches = own.length > 0 ? own : texts.filter((text) => fits(rule, text));
    const matched = matches.find((text) => !isOverridden(rule, text));
    if (matched !== undefined) return { action: rule.action, rule, matched };
  }
  const doubtful = strict.find((rule) =>
    commands?.some((each) => mayFit(rule, each) && !fits(rule, each.text)),
  );
  if (doubtful) return { action: "ask", rule: doubtful, matched: null };

  const isPlain =
    commands?.every(({ knownStart, writesFile }) => knownStart === null && !writesFile) ?? true;
  const allowances = (commands ? texts.slice(0, -1) : texts.slice(0, 1)).map(
    (text) => allowing(text)[0],
  );
  const [rule] = allowances;
  return rule && isPlain && allowances.every(Boolean)
    ? { action: "allow", rule, matched: call.target }
    : null;
}

export function ruleInWords({ tool, pattern }: Pick<ToolRule, "tool" | "pattern">): string {
  return `${tool === "*" ? "any tool" : tool}${pattern === null ? "" : `: ${pattern}`}`;
}
