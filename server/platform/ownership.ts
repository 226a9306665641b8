import { constants, fchmodSync, fchownSync, fstatSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "./errors";

// An agent may run as another Unix user than Compositor. That user is taken to be the owner of the
// agent's files, and a member of their group.

const SET_GROUP_ID = 0o2000;
const STICKY = 0o1000;

type Permissions = Pick<Stats, "uid" | "gid" | "mode">;

/** Whether a file belongs to another user than the one that this process runs as. */
export function isAnotherUsers({ uid }: Stats): boolean {
  return uid !== (process.geteuid?.() ?? uid);
}

function isWritableByOwnerOf(owned: Stats, { uid, gid, mode }: Permissions): boolean {
  if (uid === owned.uid) return (mode & constants.S_IWUSR) !== 0;
  return (mode & (gid === owned.gid ? constants.S_IWGRP : constants.S_IWOTH)) !== 0;
}

/**
 * Whether a database's owner could write to the `-wal` and `-shm` files that this process would
 * create. SQLite gives them the database's mode, but its owner and group only when run as root.
 */
export function ownerCanWriteLogs(file: string): boolean {
  const database = statSync(file);
  const folder = statSync(dirname(file));
  const uid = process.geteuid?.() ?? 0;
  const takesFoldersGroup = process.platform !== "linux" || (folder.mode & SET_GROUP_ID) !== 0;
  const gid = takesFoldersGroup ? folder.gid : (process.getegid?.() ?? 0);
  return uid === 0 || isWritableByOwnerOf(database, { uid, gid, mode: database.mode });
}

/** Whether the owner of `agentFolder` could remove a file that this process creates in `folder`. */
export function ownerCanRemoveFrom(agentFolder: string, folder: string): boolean {
  const owned = statSync(agentFolder);
  if (!isAnotherUsers(owned)) return true;
  const place = statSync(folder, { throwIfNoEntry: false });
  if (!place || (place.mode & STICKY && place.uid !== owned.uid)) return false;
  return isWritableByOwnerOf(owned, place);
}

/**
 * Gives a new file or folder the mode and group of the folder that holds it, and as root also its
 * owner. Otherwise an agent of another user might be unable to read it, or to write a reply in it.
 */
export function inheritPermissions(descriptor: number, { uid, gid, mode }: Stats): void {
  try {
    fchmodSync(descriptor, mode & (fstatSync(descriptor).isDirectory() ? 0o2777 : 0o666));
    fchownSync(descriptor, process.geteuid?.() === 0 ? uid : -1, gid);
  } catch (error) {
    // This user is not in that group, a rootless container does not map it, or the file system has
    // no owners or modes.
    if (!["EPERM", "EINVAL", "ENOTSUP", "ENOSYS"].includes(codeOf(error))) throw error;
  }
}
