import { ROLES, type Role } from "@/lib/api/access";
import { fitsGlob } from "@/lib/rules/glob";

export const GROUP_PREFIX = "group:";

/** The role for each `group:NAME`, and for each address, in which `*` stands for any text. */
export type RoleMapping = Record<string, Role>;

export interface Identity {
  /** Null unless the provider says that it has verified the address. */
  address: string | null;
  groups: string[];
}

/** The highest role that the mapping gives someone, or null if it gives none. */
export function roleOf({ address, groups }: Identity, mapping: RoleMapping): Role | null {
  const applies = (who: string): boolean =>
    who.startsWith(GROUP_PREFIX)
      ? groups.includes(who.slice(GROUP_PREFIX.length))
      : address !== null && fitsGlob(address.toLowerCase(), who.toLowerCase());
  const given = Object.entries(mapping).flatMap(([who, role]) => (applies(who) ? role : []));
  return ROLES.findLast((role) => given.includes(role)) ?? null;
}
