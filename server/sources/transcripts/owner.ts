import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { HOOK_FOLDER, seenLogOf } from "@/lib/rules/hook-files";
import type { Site } from "@/server/sources/batch";

/** Returns the main checkout if the folder is a git worktree, and otherwise null. */
function mainCheckoutOf(folder: string): string | null {
  try {
    const gitDir = /^gitdir: (.+)/.exec(readFileSync(join(folder, ".git"), "utf8"))?.[1] ?? "";
    return /^(.+)\/\.git\/worktrees\/[^/]+$/.exec(resolve(folder, gitDir.trim()))?.[1] ?? null;
  } catch {
    return null;
  }
}

function realPathOf(folder: string): string {
  return existsSync(folder) ? realpathSync(folder) : folder;
}

/** The agent whose folder holds a working folder, also through a symlink or a git worktree. */
export function siteOf(cwd: string, sites: Site[]): Site | null {
  for (let folder = resolve("/", cwd); ; folder = dirname(folder)) {
    const places = [folder, mainCheckoutOf(folder) ?? folder].map(realPathOf);
    const site = sites.find((each) => places.includes(each.folder));
    if (site || folder === dirname(folder)) return site ?? null;
  }
}

/** The ids of the tool calls of a session that the agent's hook has logged. */
export function callsSeenIn({ folder }: Site, session: string): Set<string> {
  const file = join(folder, HOOK_FOLDER, seenLogOf(session));
  return new Set(existsSync(file) ? readFileSync(file, "utf8").split("\n") : []);
}
