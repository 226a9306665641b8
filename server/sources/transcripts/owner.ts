import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { HOOK_FILES, HOOK_FOLDER, seenLogOf } from "@/lib/rules/hook-files";
import { codeOf } from "@/server/platform/errors";
import { stored } from "@/server/platform/sql";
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

/** The folder as the site of the agent that its hook speaks for. Null if it has no readable hook. */
function hookedSite(folder: string): Site | null {
  try {
    const file = join(folder, HOOK_FOLDER, HOOK_FILES.lastAnswer);
    const { keyName, agent } = stored<Record<string, unknown>>(readFileSync(file, "utf8"));
    // An answer from an earlier release has only the agent's id.
    const owner = keyName ?? agent;
    return typeof owner === "string" ? { root: folder, folder, owner } : null;
  } catch {
    return null;
  }
}

/**
 * The agent whose folder holds a working folder, also through a symlink or a git worktree. If no
 * watched folder holds it, it is the agent whose hook is installed there.
 */
export function siteOf(cwd: string, sites: Site[]): Site | null {
  let hooked: Site | null = null;
  for (let folder = resolve("/", cwd); ; folder = dirname(folder)) {
    const places = [folder, mainCheckoutOf(folder) ?? folder].map(realPathOf);
    const site = sites.find((each) => places.includes(each.folder));
    if (site) return site;
    for (const place of new Set(places)) hooked ??= hookedSite(place);
    if (folder === dirname(folder)) return hooked;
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
