import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { CheckAnswer, HeldCall } from "@/lib/api/hook";
import { HOOK_FILES, type HookSettings, seenLogOf } from "@/lib/rules/hook-files";
import { callTargetOf, judgeCall, ruleInWords, type Ruling } from "@/lib/rules/judge";
import { hold } from "./hold";
import { callServer, messageOf, parseOwn } from "./server";

/**
 * The script that Claude Code runs before each tool call, with the hook's folder as its argument.
 * It is bundled by itself and loads nothing of the server, since every call waits for it.
 */

const CHECK_MS = 2000;
const LOGS_KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** What Claude Code writes to the hook's input. */
interface HookInput {
  session_id: string;
  tool_use_id: string;
  tool_name: string;
  tool_input: HeldCall["input"];
  cwd?: string;
  /** Only a subagent's call has it. */
  agent_id?: string;
}

interface HookDecision {
  permissionDecision?: "allow" | "deny";
  permissionDecisionReason?: string;
  updatedInput?: HeldCall["input"] | undefined;
  additionalContext?: string;
}

const folder = process.argv[2] ?? ".";
const readIfThere = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "");

/** The server's answer or, if it cannot be had, the last one that this hook saw. */
async function check(settings: HookSettings, session: string): Promise<CheckAnswer> {
  const file = join(folder, HOOK_FILES.lastAnswer);
  const body = { session, installedAt: settings.installedAt };
  const answer = await callServer<CheckAnswer>(settings, "checks", body, CHECK_MS).catch(
    () => null,
  );
  if (!Array.isArray(answer?.rules)) return parseOwn(readFileSync(file, "utf8"));
  const text = JSON.stringify({ ...answer, words: [] });
  if (text !== readIfThere(file)) {
    writeFileSync(`${file}.${process.pid}`, text);
    renameSync(`${file}.${process.pid}`, file);
  }
  return answer;
}

/** Opens a session's log, and returns the ids in it. A new session first clears old logs away. */
function openLog(log: string): string[] {
  if (existsSync(log)) return readFileSync(log, "utf8").split("\n");
  mkdirSync(dirname(log), { recursive: true });
  for (const name of readdirSync(dirname(log))) {
    const path = join(dirname(log), name);
    if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > LOGS_KEPT_MS)
      rmSync(path, { force: true });
  }
  return [];
}

function stopReasonIn({ stop }: CheckAnswer): string | null {
  return stop && !(Date.parse(stop.until ?? "") <= Date.now()) ? stop.reason : null;
}

function deny(reason: string): HookDecision {
  return { permissionDecision: "deny", permissionDecisionReason: reason };
}

/** Holds a call that an `ask` rule has matched, until an operator decides on it. */
async function askOperator(
  settings: HookSettings,
  given: HookInput,
  { rule, matched }: Ruling,
): Promise<HookDecision> {
  const { session_id: session, tool_use_id: callId, tool_name: tool, tool_input: input } = given;
  const why =
    matched === null
      ? `Not all of the command can be read, and it may match the rule on ${ruleInWords(rule)}.`
      : `It matches the rule on ${ruleInWords(rule)}.`;
  const call = { tool, input, cwd: given.cwd ?? null, session, callId };
  const outcome = await hold(settings, { ...call, ruleId: rule.id, why, matched });
  if (!outcome.runs) return deny(outcome.reason);
  return {
    permissionDecision: "allow",
    updatedInput: outcome.input,
    ...(outcome.note && { additionalContext: outcome.note }),
  };
}

/** Returns the operators' words that this caller has not had yet, and logs them as passed on. */
function takeNewWords(
  { words }: CheckAnswer,
  log: string,
  logged: string[],
  subagent: string | undefined,
): string[] {
  // A subagent does not pass words on, so they also go to the run's own agent at its next call.
  const markOf = (id: string): string => (subagent ? `${id} ${subagent}` : id);
  const fresh = words.filter(({ id }) => !logged.includes(id) && !logged.includes(markOf(id)));
  if (fresh.length > 0) appendFileSync(log, fresh.map(({ id }) => `${markOf(id)}\n`).join(""));
  return fresh.map(({ text }) => text);
}

/** What to print, or null for a call that no rule concerns, which Claude Code then judges itself. */
async function answerTo(given: HookInput): Promise<object | null> {
  const { session_id: session, tool_name: tool, tool_input: input, cwd = null } = given;
  const settings = parseOwn<HookSettings>(readFileSync(join(folder, HOOK_FILES.settings), "utf8"));
  const log = join(folder, seenLogOf(session));
  const logged = openLog(log);
  appendFileSync(log, `${given.tool_use_id}\n`);

  let checked = await check(settings, session);
  const judge = (judged: HeldCall["input"]): Ruling | null =>
    judgeCall(checked.rules, { tool, target: callTargetOf(judged), cwd }, Date.now());
  let ruling = stopReasonIn(checked) === null ? judge(input) : null;
  let decision: HookDecision = ruling?.action === "allow" ? { permissionDecision: "allow" } : {};
  if (ruling?.action === "ask") {
    decision = await askOperator(settings, given, ruling);
    // A pause, a rule or new words may have come while the call was held.
    checked = await check(settings, session);
    if (decision.permissionDecision === "allow") ruling = judge(decision.updatedInput ?? input);
  }
  if (ruling?.action === "deny")
    decision = deny(`An operator's rule forbids this (${ruleInWords(ruling.rule)}).`);

  const stopReason = stopReasonIn(checked);
  // Without the denial, Claude Code would run this call before it ends the run.
  if (stopReason !== null) return { continue: false, stopReason, ...outputOf(deny(stopReason)) };
  const words = takeNewWords(checked, log, logged, given.agent_id);
  if (words.length > 0)
    decision.additionalContext = [decision.additionalContext ?? [], words].flat().join("\n");
  return Object.keys(decision).length > 0 ? outputOf(decision) : null;
}

function outputOf(decision: HookDecision): object {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } };
}

Promise.resolve()
  .then(() => answerTo(parseOwn(readFileSync(0, "utf8"))))
  .then(
    (answer) => answer && process.stdout.write(JSON.stringify(answer)),
    (error: unknown) => {
      process.stderr.write(
        `Compositor's hook is broken, so this call does not run: ${messageOf(error)}. Tell your operator.`,
      );
      // Claude Code runs the tool after any other exit code.
      process.exitCode = 2;
    },
  );
