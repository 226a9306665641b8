import type { Audience } from "@/lib/model/tier";

/**
 * From the least trusted to the most. Each may do all that those before it may, except that only a
 * reporter speaks as an agent: no key both asks and decides.
 */
export const ROLES = ["viewer", "reporter", "researcher", "operator"] as const;
export type Role = (typeof ROLES)[number];

/** Who is asking: the answer of `/api/v1/session`. Anonymous callers have no name and no role. */
export interface Caller {
  name: string | null;
  role: Role | null;
  audience: Audience;
  /** What a browser must send as `CSRF_HEADER` to act with its cookie. */
  csrf: string | null;
  /** What anyone may read here with no key. Null where reading takes one. */
  withoutKey: Audience | null;
}

export const CSRF_HEADER = "x-compositor-csrf";

export function hasRole({ role }: Pick<Caller, "role">, needed: Role): boolean {
  return role !== null && ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

/** A named key, as `/api/v1/keys` lists it. Its secret is shown once, and never stored. */
export interface KeyInfo {
  name: string;
  role: Role;
  createdAt: string;
  createdBy: string;
}
