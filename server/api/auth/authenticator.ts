import { timingSafeEqual } from "node:crypto";
import { parse, serialize } from "cookie";
import { type Caller, CSRF_HEADER, hasRole, type KeyInfo, type Role } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import type { Audience } from "@/lib/model/tier";
import { digestOf, type Keyring, SESSION_LIFE_MS } from "./keyring";
import type { RoleMapping } from "./role-mapping";

/** How people sign in through the team's identity provider. */
export interface OidcSettings {
  issuer: string;
  clientId: string;
  /** Null for a public client. */
  clientSecret: string | null;
  roles: RoleMapping;
  sessionHours: number;
  /** The address that people open, to which the provider sends them back. */
  origin: () => string;
}

export interface Policy {
  /** The server can be reached from other machines, by its address or through a proxy. */
  exposed: boolean;
  /** Anyone may read the public and shared tiers. */
  public: boolean;
  /** An operator's bearer token from the environment. */
  token: string | null;
  /** Every request comes through a proxy, which adds the address that it came from. */
  proxied?: boolean;
  oidc?: OidcSettings | null;
  /** The server was started with `--nats`. */
  replica?: boolean;
}

/** Reads a request's header. */
export type HeaderOf = (name: string) => string | null;

export interface Authenticator {
  keyring: Keyring;
  policy: Policy;
  /**
   * Returns null if the caller may see nothing, as when a browser's session has ended. Throws a 401
   * for a wrong bearer token.
   */
  identify: (header: HeaderOf) => Caller | null;
  /**
   * Returns the caller's name. Throws if the caller lacks the role, or has a cookie but no CSRF
   * token.
   */
  authorise: (header: HeaderOf, role: Role) => string;
  sessionOf: (header: HeaderOf) => string | null;
  /** The `Set-Cookie` value that starts a session, or with null ends it. */
  cookieFor: (session: string | null, header: HeaderOf, secure?: boolean) => string;
}

/** The actor in the audit log when `COMPOSITOR_TOKEN` is used. No key can have this name. */
export const TOKEN_HOLDER = "(token)";

export const SIGN_IN =
  "Sign in with a link from `compositor sign-in`, or send a key as a bearer token.";

/** A shorter `COMPOSITOR_TOKEN` gets a warning. */
const SHORTEST_SAFE_TOKEN = 24;

export function tokenWarning({ token }: Policy): string | null {
  if (token === null || token.length >= SHORTEST_SAFE_TOKEN) return null;
  return `COMPOSITOR_TOKEN is short enough to be guessed, and whoever guesses it is an operator. Use at least ${SHORTEST_SAFE_TOKEN} random characters, as from \`openssl rand -hex 32\`.`;
}

/** What anyone may read with no credential, or null for nothing. */
export function audienceWithoutKey(policy: Policy): Audience | null {
  if (policy.public) return "open";
  return policy.exposed ? null : "full";
}

export function bearerOf(header: HeaderOf): string | null {
  return /^Bearer +(.+)$/i.exec(header("authorization") ?? "")?.[1] ?? null;
}

function same(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(a)), Buffer.from(digestOf(b)));
}

/**
 * Cookies are shared across a host's ports, so `instance` gives each Compositor its own cookie
 * name.
 */
export function authenticatorOf(keyring: Keyring, policy: Policy, instance: string): Authenticator {
  const cookieName = `compositor-${instance}`;
  const sessionOf = (header: HeaderOf): string | null =>
    parse(header("cookie") ?? "")[cookieName] || null;
  const withoutKey = audienceWithoutKey(policy);
  const { replica = false } = policy;

  function callerOf({ name, role }: Pick<KeyInfo, "name" | "role">, csrf: string | null): Caller {
    const audience = hasRole({ role }, "researcher") ? "full" : "open";
    return { name, role, audience, csrf, withoutKey, replica };
  }

  function identify(header: HeaderOf): Caller | null {
    const bearer = bearerOf(header);
    if (bearer !== null) {
      const fromEnvironment = policy.token !== null && same(bearer, policy.token);
      const key = fromEnvironment
        ? ({ name: TOKEN_HOLDER, role: "operator" } as const)
        : keyring.byKey(bearer);
      if (key) return callerOf(key, null);
      throw new Refusal(401, "That key is unknown, or was revoked.");
    }
    const session = sessionOf(header);
    const key = session === null ? null : keyring.bySession(session);
    if (key) return callerOf(key, digestOf(`csrf ${session ?? ""}`));
    // An ended session must not fall back to anonymous reading, which may show more than it did.
    if (session !== null || withoutKey === null) return null;
    return { name: null, role: null, audience: withoutKey, csrf: null, withoutKey, replica };
  }

  return {
    keyring,
    policy,
    identify,
    sessionOf,
    authorise(header, role) {
      const caller = identify(header);
      if (!caller?.name) throw new Refusal(401, `This takes the ${role} role. ${SIGN_IN}`);
      if (!hasRole(caller, role))
        throw new Refusal(403, `This takes the ${role} role, which your key lacks.`);
      if (caller.csrf !== null && !same(header(CSRF_HEADER) ?? "", caller.csrf)) {
        throw new Refusal(403, "The request lacks this session's CSRF token. Reload the page.");
      }
      return caller.name;
    },
    cookieFor: (session, header, secure = false) =>
      serialize(cookieName, session ?? "", {
        httpOnly: true,
        sameSite: "lax",
        path: "/",
        secure: secure || header("x-forwarded-proto") === "https",
        maxAge: session === null ? 0 : SESSION_LIFE_MS / 1000,
      }),
  };
}
