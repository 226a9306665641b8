import { z } from "zod";
import { text } from "@/lib/model/base";
import { Audience } from "@/lib/model/tier";

/**
 * From the least trusted to the most. Each may do all that those before it may, except that only a
 * reporter speaks as an agent: no key both asks and decides.
 */
export const ROLES = ["viewer", "reporter", "researcher", "operator"] as const;
export const Role = z.enum(ROLES);
export type Role = z.infer<typeof Role>;

/** Who is asking: the answer of `/api/v1/session`. Anonymous callers have no name and no role. */
export const Caller = z.object({
  name: text,
  role: Role.nullable(),
  audience: Audience,
  /** What a browser must send as `CSRF_HEADER` to act with its cookie. */
  csrf: text,
  /** What anyone may read here with no key. Null where reading takes one. */
  withoutKey: Audience.nullable(),
});
export type Caller = z.infer<typeof Caller>;

export const CSRF_HEADER = "x-compositor-csrf";

export function hasRole({ role }: Pick<Caller, "role">, needed: Role): boolean {
  return role !== null && ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

/** A named key, as `/api/v1/keys` lists it. Its secret is shown once, and never stored. */
export const KeyInfo = z.object({
  name: z.string(),
  role: Role,
  createdAt: z.string(),
  createdBy: z.string(),
});
export type KeyInfo = z.infer<typeof KeyInfo>;
