import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { fieldsOf } from "@/server/platform/fields";
import { stampOf } from "@/server/platform/file-stamp";
import { readJsonFile } from "@/server/platform/json-file";
import type { Site } from "./batch";
import { CAII_FOLDERS } from "./caii/source";
import { CARD, IDENTITY, REGISTRY } from "./files/identity-files";
import { SESSIONS } from "./files/read-file";
import { namesIn } from "./files/scan";

export const DATABASES = ["state.db", "state.local.db"];
const MARKERS = [...DATABASES, IDENTITY, CARD, REGISTRY, SESSIONS];

export const NO_AGENT =
  `No agent found. Looked in this folder, and in each folder directly inside it, ` +
  `for any of: ${[...MARKERS, ...CAII_FOLDERS].join(", ")}.`;

export interface FoundSite extends Site {
  owner: string;
  /** True if `owner` is only a guess, because the identity file or card cannot be read just now. */
  guessed: boolean;
}

/** The sites at a PATH: a database file of any name, an agent's folder, or a folder of those. */
export function discover(path: string): FoundSite[] {
  if (stampOf(path)?.type === "file") {
    const folder = realpathSync(dirname(path));
    const root = join(folder, basename(path));
    const named = DATABASES.includes(basename(path));
    return [
      { root, folder, ...(named ? ownerOf(folder) : { owner: parse(path).name, guessed: false }) },
    ];
  }
  // A folder of agents may have a `.claude` of its own, which must not hide them.
  const folders = isAgent(path)
    ? [path]
    : [
        path,
        ...namesIn(path)
          .sort()
          .map((name) => join(path, name)),
      ];
  return folders
    .filter(
      (folder) => isAgent(folder) || CAII_FOLDERS.some((each) => existsSync(join(folder, each))),
    )
    .map((folder) => realpathSync(folder))
    .map((folder) => ({ root: folder, folder, ...ownerOf(folder) }));
}

export function isAgent(folder: string): boolean {
  return MARKERS.some((marker) => existsSync(join(folder, marker)));
}

/** Takes the agent's name from its identity file, or else its card, or else its folder's name. */
function ownerOf(folder: string): Pick<FoundSite, "owner" | "guessed"> {
  let guessed = false;
  for (const [file, field] of [
    [IDENTITY, "agent_id"],
    [CARD, "name"],
  ] as const) {
    try {
      const path = join(folder, file);
      const stamp = stampOf(path);
      if (stamp?.type !== "file") continue;
      const owner = fieldsOf(readJsonFile(path, stamp.size).value, "utc").text(field);
      // A card's name with spaces is a display title, and not the name that messages use.
      if (owner !== null && (file === IDENTITY || !/\s/.test(owner))) return { owner, guessed };
    } catch {
      guessed = true;
    }
  }
  return { owner: basename(folder), guessed };
}
