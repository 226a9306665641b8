import type { Journal } from "@/server/journal/journal";

/** Follows the names whose key has been revoked, and that have been given no new one. */
export function followRevokedKeys(journal: Journal): ReadonlySet<string> {
  const names = new Set<string>();
  journal.follow(({ event }) => {
    if (event.action === "key.revoked") names.add(event.name);
    if (event.action === "key.created") names.delete(event.name);
  });
  return names;
}
