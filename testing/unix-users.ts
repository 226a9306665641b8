/** Only root can act as other users, so the tests that do so are skipped for anyone else. */
export const CAN_SWITCH_USERS = process.geteuid?.() === 0;

interface UnixUser {
  uid: number;
  gid: number;
  groups?: number[];
}

/** Runs work with a user's rights, and with the strictest umask. No account needs to exist. */
export async function asUser<T>(user: UnixUser, work: () => T | Promise<T>): Promise<T> {
  const before = { uid: 0, gid: process.getegid?.() ?? 0, groups: process.getgroups?.() ?? [] };
  const umask = process.umask(0o077);
  become(user);
  try {
    return await work();
  } finally {
    become(before);
    process.umask(umask);
  }
}

function become({ uid, gid, groups = [] }: UnixUser): void {
  // Only root may change its groups.
  process.seteuid?.(0);
  process.setgroups?.(groups);
  process.setegid?.(gid);
  process.seteuid?.(uid);
}
