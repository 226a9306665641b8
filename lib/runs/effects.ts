import { simpleCommandsIn } from "@/lib/rules/shell";

const READING_TOOLS =
  /^(Read|Glob|Grep|LS|WebFetch|WebSearch|ToolSearch|TodoWrite|Task|Agent|Skill)$/;
const READING_COMMAND =
  /^((cd|ls|cat|head|tail|wc|grep|rg|pwd|echo|printf|date|stat|test|\[|true|diff|jq|sort|uniq|cut|which|sleep)( |$)|git (status|log|diff|show|fetch|rev-parse)\b|sed -n )/;
/** The forms in which one of those commands writes a file. */
const WRITING_FORM =
  /^(sed .* (-[a-zA-Z]*i|--in-place)|sort( .*)? (-[a-zA-Z]*o|--output)|git .* --output\b|uniq( -\S+)* [^-\s]\S* [^-\s])/;

/** Whether a call might change something. True for every call that is not known to only read. */
export function mayChange(tool: string, target: string): boolean {
  if (tool !== "Bash") return !READING_TOOLS.test(tool);
  return simpleCommandsIn(target).some(
    ({ text, writesFile }) => writesFile || !READING_COMMAND.test(text) || WRITING_FORM.test(text),
  );
}

const MESSAGE_PATH = /sessions\/([^/\s"']+\/[^/\s"']+\.json)/g;
/** What comes just before the path of a file that a command writes. */
const BEFORE_WRITTEN_PATH = /(>|\btee( -a)?|\b(cp|mv) \S+)\s*["']?\S*$/;
/** A command writes a decision either in SQL, or through a script that takes `--key`. */
const INTO_DECISIONS = /\binto\s+decision_chain\b/i;
const KEY_IN_SQL = /[(,]\s*'([\w.-]+)'/g;
const KEY_IN_OPTION = /\bdecision\b[^;&|]{0,500}?--key[= ]["']?([\w.-]+)/g;

/** The messages and decisions that a call writes, by the names that `ToolUse.writes` describes. */
export function recordsWrittenBy(tool: string, target: string): string[] {
  const isWritten = (at: number): boolean =>
    tool === "Bash"
      ? BEFORE_WRITTEN_PATH.test(target.slice(Math.max(0, at - 300), at))
      : /^(Write|Edit|MultiEdit)$/.test(tool);
  const messages = [...target.matchAll(MESSAGE_PATH)].filter(({ index }) => isWritten(index));
  const decisionKey = INTO_DECISIONS.test(target) ? KEY_IN_SQL : KEY_IN_OPTION;
  const decisions = tool === "Bash" ? [...target.matchAll(decisionKey)] : [];
  return [...new Set([...messages, ...decisions].map(([, name = ""]) => name))];
}
