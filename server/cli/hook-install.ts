import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { z } from "zod";
import type { CheckAnswer } from "@/lib/api/hook";
import { parseOrRefuse } from "@/lib/errors/validation";
import { HOOK_FILES, HOOK_FOLDER, type HookSettings } from "@/lib/rules/hook-files";
import { causeOf } from "@/server/platform/errors";
import { parseJson } from "@/server/platform/json-file";
import { stored } from "@/server/platform/sql";

const SETTINGS = ".claude/settings.local.json";
/** Notes how the settings were before, so that they can be put back byte for byte. */
const UNDO = "undo.json";
/** Claude Code runs the tool if a hook outlives its timeout, so the hook gives up this much sooner. */
const MARGIN_SECONDS = 60;

interface Undo {
  /** The text of the settings before and after. Null if there was no file. */
  before: string | null;
  after: string;
  hadFolder: boolean;
}

const AgentSettings = z.object({
  hooks: z.object({ PreToolUse: z.array(z.unknown()).optional() }).optional(),
});

function readIfThere(path: string): string | null {
  return existsSync(path) ? readFileSync(path, "utf8") : null;
}

function quotedForShell(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** Edits the list of hooks in the text of a settings file, and leaves the rest as it is written. */
function withHooks(
  file: string,
  written: string | null,
  edit: (hooks: unknown[]) => unknown[],
): string {
  const text = written?.replace(/^\uFEFF/, "").trim() ? written.replace(/^\uFEFF/, "") : "{}\n";
  try {
    const { hooks } = parseOrRefuse(AgentSettings, parseJson(text).value);
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    return applyEdits(
      text,
      modify(text, ["hooks", "PreToolUse"], edit(hooks?.PreToolUse ?? []), { formattingOptions }),
    );
  } catch (error) {
    throw new Error(`${file} was left alone, since it cannot be read: ${causeOf(error)}`, {
      cause: error,
    });
  }
}

function withoutOurs(hooks: unknown[]): unknown[] {
  return hooks.filter(
    (entry) => !JSON.stringify(entry).includes(`${HOOK_FOLDER}/${HOOK_FILES.script}`),
  );
}

/** The settings as they would be without the hook: exactly as before, unless they have changed since. */
function settingsWithoutHook(folder: string): Pick<Undo, "before" | "hadFolder"> {
  const [file, current] = [join(folder, SETTINGS), readIfThere(join(folder, SETTINGS))];
  const undo = stored<Undo | null>(readIfThere(join(folder, HOOK_FOLDER, UNDO)) ?? "null");
  const hadFolder = undo?.hadFolder ?? existsSync(dirname(file));
  if (undo?.after === current) return { before: undo.before, hadFolder };
  return {
    before: current?.includes(HOOK_FOLDER) ? withHooks(file, current, withoutOurs) : current,
    hadFolder,
  };
}

/** Adds the hook beside the agent's own. Nothing is written unless `answer` gives its first rules. */
export async function installHook(
  folder: string,
  script: URL,
  settings: HookSettings,
  answer: () => Promise<CheckAnswer>,
): Promise<CheckAnswer> {
  const own = join(folder, HOOK_FOLDER);
  const { before, hadFolder } = settingsWithoutHook(folder);
  const words = [process.execPath, join(own, HOOK_FILES.script), own].map(quotedForShell);
  // A hook that cannot start lets the tool run, unless its command exits with 2.
  const command = `${words.join(" ")} || { echo "Compositor's hook failed, so this call does not run." >&2; exit 2; }`;
  const entry = {
    matcher: "*",
    hooks: [{ type: "command", command, timeout: settings.holdSeconds + MARGIN_SECONDS }],
  };
  const after = withHooks(join(folder, SETTINGS), before, (hooks) => [...hooks, entry]);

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

/** Removes all that `installHook` added. Returns the hook's settings, or null if it had none. */
export function uninstallHook(folder: string): HookSettings | null {
  const [file, own] = [join(folder, SETTINGS), join(folder, HOOK_FOLDER)];
  if (!existsSync(own) && !readIfThere(file)?.includes(HOOK_FOLDER))
    throw new Error(`${folder} has no hook of Compositor's.`);
  const settings = stored<HookSettings | null>(
    readIfThere(join(own, HOOK_FILES.settings)) ?? "null",
  );
  const { before, hadFolder } = settingsWithoutHook(folder);
  if (before === null) rmSync(file, { force: true });
  else writeFileSync(file, before);
  rmSync(own, { recursive: true, force: true });
  if (!hadFolder && readdirSync(dirname(own)).length === 0)
    rmSync(dirname(own), { recursive: true });
  return settings;
}
