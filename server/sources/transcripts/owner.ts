import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { HOOK_FOLDER, seenLogOf } from "@/lib/rules/hook-files";
import { codeOf } from "@/server/platform/errors";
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

/**
 * The ids of the tool calls of a session that the agent's hook has logged. Null if its log cannot be
 * read, as by another user than the agent's.
 */
export function callsSeenIn({ folder }: Site, session: string): Set<string> | null {
  try {
    return new Set(readFileSync(join(folder, HOOK_FOLDER, seenLogOf(session)), "utf8").split("\n"));
  } catch (error) {
    return ["ENOENT", "ENOTDIR"].includes(codeOf(error)) ? new Set() : null;
  }
}
