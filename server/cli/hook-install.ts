import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { applyEdits, findNodeAtLocation, type JSONPath, modify, parseTree } from "jsonc-parser";
import { z } from "zod";
import type { CheckAnswer } from "@/lib/api/hook";
import { parseOrRefuse } from "@/lib/errors/validation";
import { HOOK_FILES, HOOK_FOLDER, type HookSettings } from "@/lib/rules/hook-files";
import { causeOf } from "@/server/platform/errors";
import { decode, parseJson } from "@/server/platform/json-file";
import { isAnotherUsers } from "@/server/platform/ownership";

const SETTINGS = ".claude/settings.local.json";
const SHARED_SETTINGS = ".claude/settings.json";
/** Notes how the settings were before, so that they can be put back byte for byte. */
const UNDO = "undo.json";
/** Claude Code runs the tool if a hook outlives its timeout, so the hook gives up this much sooner. */
const MARGIN_SECONDS = 60;
const HOOKS = ["hooks", "PreToolUse"];

const Undo = z.object({
  /** The text of the settings before and after. Null if there was no file. */
  before: z.string().nullable(),
  after: z.string(),
  hadFolder: z.boolean(),
});
type Undo = z.infer<typeof Undo>;

const AgentSettings = z.looseObject({
  disableAllHooks: z.unknown().optional(),
  hooks: z.looseObject({ PreToolUse: z.array(z.unknown()).optional() }).optional(),
});
type AgentSettings = z.infer<typeof AgentSettings>;
const HookGroup = z.object({ hooks: z.array(z.unknown()) });
const Connection = z.object({ url: z.string(), key: z.string() });

function orLeftAlone<Value>(file: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new Error(`${file} was left alone, since it cannot be read: ${causeOf(error)}`, {
      cause: error,
    });
  }
}

/** Reads a file with any byte order mark. It must be UTF-8, or it could not be restored exactly. */
function readIfThere(file: string): string | null {
  if (!existsSync(file)) return null;
  return orLeftAlone(file, () => {
    const bytes = readFileSync(file);
    decode(bytes);
    return bytes.toString();
  });
}

/** Null if the file is missing or damaged, since a broken hook must still be removable. */
function readOwn<Value>(path: string, schema: z.ZodType<Value>): Value | null {
  try {
    return schema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return null;
  }
}

function quotedForShell(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

function jsonIn(written: string | null): string {
  const text = written?.replace(/^\uFEFF/, "");
  return text?.trim() ? text : "{}\n";
}

function settingsIn(file: string, written: string | null): AgentSettings {
  return orLeftAlone(file, () => {
    const { text } = parseJson(jsonIn(written));
    // `parseJson` says best where a fault is, but it also takes `NaN`, which is not JSON.
    return parseOrRefuse(AgentSettings, JSON.parse(text));
  });
}

function withEntry(file: string, written: string | null, entry: object): string {
  const text = jsonIn(written);
  const count = settingsIn(file, text).hooks?.PreToolUse?.length ?? 0;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  const after = applyEdits(text, modify(text, [...HOOKS, count], entry, { formattingOptions }));
  // If a name occurs twice, `modify` edits the first, but Claude Code reads the last.
  if (settingsIn(file, after).hooks?.PreToolUse?.length !== count + 1)
    throw new Error(`${file} was left alone, since it names "hooks" or "PreToolUse" twice.`);
  return after;
}

/** Cuts out an item or a property with its comma, and leaves all other text as it is written. */
function withoutNode(text: string, path: JSONPath): string {
  const root = parseTree(text);
  const value = root && findNodeAtLocation(root, path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  if (!node?.parent) return text;
  const siblings = node.parent.children ?? [];
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(node) + step]);
  const cut = (start: number, end: number): string => text.slice(0, start) + text.slice(end);
  if (previous) return cut(previous.offset + previous.length, node.offset + node.length);
  if (next) return cut(node.offset, next.offset);
  return cut(node.parent.offset + 1, node.parent.offset + node.parent.length - 1);
}

function isOurs(hook: unknown): boolean {
  return JSON.stringify(hook).includes(`${HOOK_FOLDER}/${HOOK_FILES.script}`);
}

/**
 * Removes the hook from settings that were edited after the install, and any list or object that
 * was added only to hold it.
 */
function withoutOurs(file: string, current: string, before: string | null): string | null {
  const groups = settingsIn(file, current).hooks?.PreToolUse ?? [];
  if (!groups.some(isOurs)) return current;
  let text = jsonIn(current);
  for (const [place, group] of [...groups.entries()].filter(([, each]) => isOurs(each)).reverse()) {
    // The agent's own hooks may have been added to the same group since.
    const hooks = HookGroup.safeParse(group).data?.hooks ?? [];
    if (hooks.every(isOurs)) text = withoutNode(text, [...HOOKS, place]);
    else
      for (const [inner, hook] of [...hooks.entries()].reverse())
        if (isOurs(hook)) text = withoutNode(text, [...HOOKS, place, "hooks", inner]);
  }
  const had = settingsIn(file, before).hooks;
  if (!had?.PreToolUse && settingsIn(file, text).hooks?.PreToolUse?.length === 0)
    text = withoutNode(text, HOOKS);
  if (!had && Object.keys(settingsIn(file, text).hooks ?? {}).length === 0)
    text = withoutNode(text, ["hooks"]);
  return before === null && Object.keys(settingsIn(file, text)).length === 0 ? null : text;
}

/** The settings as they would be without the hook: exactly as before, unless they have changed since. */
function settingsWithoutHook(folder: string): Pick<Undo, "before" | "hadFolder"> {
  const file = join(folder, SETTINGS);
  const current = readIfThere(file);
  const undo = readOwn(join(folder, HOOK_FOLDER, UNDO), Undo);
  const hadFolder = undo?.hadFolder ?? existsSync(dirname(file));
  if (undo?.after === current) return { before: undo.before, hadFolder };
  if (!current?.includes(HOOK_FOLDER)) return { before: current, hadFolder };
  return { before: withoutOurs(file, current, undo?.before ?? null), hadFolder };
}

/** Refuses a folder in which Claude Code would run no hook. Its local settings win over its shared ones. */
function assertHooksRun(folder: string, local: string | null): void {
  const own = settingsIn(join(folder, SETTINGS), local).disableAllHooks;
  const shared = join(folder, SHARED_SETTINGS);
  if ((own ?? settingsIn(shared, readIfThere(shared)).disableAllHooks) === true)
    throw new Error(
      `${join(folder, own ? SETTINGS : SHARED_SETTINGS)} sets "disableAllHooks", so the hook would never run. Remove that setting first.`,
    );
}

/** The hook's files are private to whoever installs it, and a hook that cannot start refuses every call. */
function assertOwnFolder(folder: string): void {
  const stats = statSync(folder);
  if (isAnotherUsers(stats))
    throw new Error(
      `${folder} belongs to another user, whose agent could not start the hook. Run this command as that user, with sudo -u '#${stats.uid}'.`,
    );
}

/**
 * Adds the hook beside the agent's own. Nothing is written until `answer` has fetched the rules
 * from the server.
 */
export async function installHook(
  folder: string,
  script: URL,
  settings: HookSettings,
  answer: () => Promise<CheckAnswer>,
): Promise<CheckAnswer> {
  assertOwnFolder(folder);
  const own = join(folder, HOOK_FOLDER);
  const { before, hadFolder } = settingsWithoutHook(folder);
  assertHooksRun(folder, before);
  const words = [process.execPath, join(own, HOOK_FILES.script), own].map(quotedForShell);
  // A hook that cannot start lets the tool run, unless its command exits with 2.
  const command = `${words.join(" ")} || { echo "Compositor's hook failed, so this call does not run." >&2; exit 2; }`;
  const entry = {
    matcher: "*",
    hooks: [{ type: "command", command, timeout: settings.holdSeconds + MARGIN_SECONDS }],
  };
  const after = withEntry(join(folder, SETTINGS), before, entry);

  const first = await answer();
  mkdirSync(own, { recursive: true });
  chmodSync(own, 0o700);
  writeFileSync(join(own, ".gitignore"), "*\n");
  writeFileSync(join(own, HOOK_FILES.script), readFileSync(script));
  writeFileSync(join(own, HOOK_FILES.settings), JSON.stringify(settings), { mode: 0o600 });
  writeFileSync(join(own, HOOK_FILES.lastAnswer), JSON.stringify(first));
  writeFileSync(join(own, UNDO), JSON.stringify({ before, after, hadFolder } satisfies Undo));
  writeFileSync(join(folder, SETTINGS), after);
  return first;
}

/** Removes all that `installHook` added. Returns the hook's address and key, if they can be read. */
export function uninstallHook(folder: string): Pick<HookSettings, "url" | "key"> | null {
  const file = join(folder, SETTINGS);
  const own = join(folder, HOOK_FOLDER);
  if (!existsSync(own) && !isOurs(readIfThere(file)))
    throw new Error(`${folder} has no hook of Compositor's.`);
  const settings = readOwn(join(own, HOOK_FILES.settings), Connection);
  const { before, hadFolder } = settingsWithoutHook(folder);
  if (before === null) rmSync(file, { force: true });
  else writeFileSync(file, before);
  rmSync(own, { recursive: true, force: true });
  if (!hadFolder && readdirSync(dirname(own)).length === 0)
    rmSync(dirname(own), { recursive: true });
  return settings;
}
