import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { journalFileIn } from "@/server/journal/file";
import { stampOf } from "@/server/platform/file-stamp";
import { DATABASES, discover, isAgent } from "@/server/sources/discover";
import { IDENTITY } from "@/server/sources/files/identity-files";
import { SESSIONS } from "@/server/sources/files/read-file";

/** Finds the one database at a PATH. `state.local.db` is used only if PATH names it. */
export function databaseAt(path: string): string {
  if (stampOf(path)?.type === "file") return path;
  const found = discover(path)
    .map(({ folder }) => join(folder, "state.db"))
    .filter(existsSync);
  const [only, ...others] = found;
  if (only === undefined) throw new Error(`There is no state.db in ${path}, or directly below it.`);
  if (others.length === 0) return only;
  throw new Error(
    `An export is of one agent. Name one of these: ${found.map(dirname).join(", ")}.`,
  );
}

/** Returns the output's real path, or throws if writing there could harm an agent or the journal. */
export function safeOutput(output: string, path: string, database: string): string {
  const parent = dirname(resolve(output));
  if (stampOf(parent)?.type !== "folder") throw new Error(`The folder ${parent} does not exist.`);
  const file = join(realpathSync(parent), basename(output));
  const existing = stampOf(file);
  const refuse = (reason: string): never => {
    throw new Error(`Will not write ${output}: ${reason}. Choose another --output.`);
  };

  const source = realpathSync(database);
  const companion = ["-wal", "-shm", "-journal"].some((suffix) => file === source + suffix);
  if (companion || (existing && realpathSync(file) === source)) refuse("it is the source");
  const folder = realpathSync(dirname(database));
  // A database given by its own path may be in a home or downloads folder, which is safe to write
  // in.
  const isAgentFolder =
    path === database
      ? [IDENTITY, SESSIONS].some((marker) => existsSync(join(folder, marker)))
      : isAgent(folder);
  if (isAgentFolder && file.startsWith(folder + sep)) refuse("it is in the agent's folder");
  if (existing && existing.type !== "file") refuse("it is not a plain file");
  if (existing && DATABASES.includes(basename(file))) refuse("it may be an agent's database");
  if (existing && file === journalFileIn(dirname(file))) refuse("it may be Compositor's journal");
  if (["-wal", "-journal"].some((suffix) => stampOf(file + suffix)?.size)) {
    refuse("a log lies beside it, so another program may have it open");
  }
  return file;
}
