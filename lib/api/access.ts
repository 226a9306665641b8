import { z } from "zod";
import { text } from "@/lib/model/base";
import { Audience } from "@/lib/model/tier";

/**
 * Roles from the least trusted to the most. Each includes the rights of those before it, except
 * that only a reporter can speak as an agent. So no key can both ask and decide.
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
  /** What anyone may read on this server without a key. Null if reading needs a key. */
  withoutKey: Audience.nullable(),
  /** Whether the server that answers is a replica in a cluster. */
  replica: z.boolean(),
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

export const KeyBody = z.object({ name: z.string().trim(), role: Role });
export const SignInBody = z.object({ key: z.string().trim() });

/** Someone with a live session from the team's identity provider. */
export const Person = z.object({
  name: z.string(),
  role: Role,
  /** When the last of their sessions runs out. */
  expiresAt: z.string(),
});
export type Person = z.infer<typeof Person>;

/** Where a browser begins to sign in through the team's identity provider. */
export const OIDC_PATH = "/sign-in/oidc";

/** Why such a sign-in failed, as the visitor is told. The server's log has the details. */
export const SIGN_IN_FAILURES = {
  unreachable: "The identity provider cannot be reached. Try again later, or use a key.",
  misconfigured:
    "The identity provider's answer does not fit Compositor's settings. The server's log says why.",
  declined: "The identity provider did not let you in.",
  expired: "That sign-in was used already, took too long, or began elsewhere. Try again.",
  unmapped: "Your account has no role here. Ask an operator to give it one.",
};
export type SignInFailure = keyof typeof SIGN_IN_FAILURES;
