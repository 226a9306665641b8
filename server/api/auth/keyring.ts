import { createHash, randomBytes } from "node:crypto";
import { canonicalName, isAgentName } from "@/lib/agents/names";
import type { KeyInfo, Person, Role } from "@/lib/api/access";
import { isRefusal, Refusal } from "@/lib/errors/refusal";
import { DAY, isoTime, momentAfter } from "@/lib/time/moment";
import type { Journal } from "@/server/journal/journal";
import { findReport } from "@/server/journal/reports";

const LINK_LIFE_MS = DAY;
export const SESSION_LIFE_MS = 30 * DAY;
const KEY_NAME = /^[\p{L}\p{N}][\p{L}\p{N} ._@-]{0,63}$/u;

export interface Keyring {
  list: () => KeyInfo[];
  /** Returns the key's secret. Only its hash is stored. */
  create: (actor: string, name: string, role: Role) => Promise<string>;
  /** Also ends the key's sessions and voids its links. */
  revoke: (actor: string, name: string) => Promise<void>;
  /** Returns a secret for one sign-in under a name. A new name becomes an operator. */
  issueLink: (actor: string, name: string) => Promise<string>;
  /**
   * Exchanges a key's or a link's secret for a session's. Returns null if the secret is not valid.
   */
  signIn: (secret: string) => Promise<string | null>;
  signOut: (sessionSecret: string) => Promise<void>;
  /** Returns a session's secret, for someone whom the identity provider has vouched for. */
  signInPerson: (name: string, role: Role, lifeMs: number) => Promise<string>;
  /** Ends all their sessions. They can sign in again while the role mapping covers them. */
  signOutPerson: (actor: string, name: string) => Promise<void>;
  people: () => Person[];
  byKey: (secret: string) => KeyInfo | null;
  bySession: (secret: string) => KeyInfo | null;
  /** Whether some operator holds a key or a session, and so can let others in. */
  hasOperator: () => boolean;
}

/** A secret is 256 random bits and cannot be guessed, so a fast hash is safe for storing it. */
export function digestOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

/** Whether a text has the form of a Compositor secret, whether or not it is still valid. */
export function looksLikeKey(text: string): boolean {
  return /^cmp_[\w-]{43}$/.test(text);
}

function newSecret(): string {
  return `cmp_${randomBytes(32).toString("base64url")}`;
}

/** A reporter's key gives its agent its name, and agents' names are compared in lower case. */
function assertReporterName(name: string, keys: KeyInfo[]): void {
  const folded = canonicalName(name, new Map());
  if (!isAgentName(folded)) throw new Refusal(400, `"${name}" cannot be the name of an agent.`);
  const sameName = keys.find(
    (key) => key.role === "reporter" && canonicalName(key.name, new Map()) === folded,
  );
  if (sameName) throw new Refusal(409, `There is already a key named "${sameName.name}".`);
}

interface Credential {
  sort: "key" | "link" | "session";
  key: KeyInfo;
  expiresAt: number;
}

export function openKeyring(journal: Journal, now: () => number = Date.now): Keyring {
  const keys = new Map<string, KeyInfo>();
  const people = new Map<string, KeyInfo>();
  const credentials = new Map<string, Credential>();

  function grant(digest: string, sort: Credential["sort"], name: string, until?: string): void {
    const key = keys.get(name);
    const expiresAt = until ? Date.parse(until) : Infinity;
    if (key) credentials.set(digest, { sort, key, expiresAt });
  }

  journal.follow(({ event, at, actor }) => {
    if (event.action === "key.created") {
      keys.set(event.name, { name: event.name, role: event.role, createdAt: at, createdBy: actor });
      if (event.digest !== null) grant(event.digest, "key", event.name);
    } else if (event.action === "key.revoked") {
      keys.delete(event.name);
    } else if (event.action === "link.issued") {
      grant(event.digest, "link", event.name, event.expiresAt);
    } else if (event.action === "session.opened") {
      credentials.delete(event.link ?? "");
      grant(event.digest, "session", event.name, event.expiresAt);
    } else if (event.action === "session.closed") {
      credentials.delete(event.digest);
    } else if (event.action === "person.signed-in") {
      const { name, role, digest, expiresAt } = event;
      const known = people.get(name);
      const key = known?.role === role ? known : { name, role, createdAt: at, createdBy: actor };
      people.set(name, key);
      credentials.set(digest, { sort: "session", key, expiresAt: Date.parse(expiresAt) });
    } else if (event.action === "person.signed-out") {
      people.delete(event.name);
    }
  });

  /**
   * Compares keys by identity, so that reusing a revoked key's name does not revive its
   * credentials.
   */
  const isLive = ({ key, expiresAt }: Credential): boolean =>
    (keys.get(key.name) === key || people.get(key.name) === key) && expiresAt > now();

  function keyFor(secret: string, sort: Credential["sort"]): KeyInfo | null {
    journal.sync();
    const credential = credentials.get(digestOf(secret));
    return credential?.sort === sort && isLive(credential) ? credential.key : null;
  }

  async function add(
    actor: string,
    name: string,
    role: Role,
    digest: string | null,
  ): Promise<void> {
    if (!KEY_NAME.test(name)) {
      throw new Refusal(400, "A key's name is up to 64 letters, digits, spaces and . _ @ -");
    }
    if (role === "reporter") assertReporterName(name, [...keys.values()]);
    await journal.append(actor, () => {
      if (keys.has(name)) throw new Refusal(409, `There is already a key named "${name}".`);
      return { action: "key.created", name, role, digest };
    });
  }

  const after = (ms: number): string => momentAfter(ms, now());

  function peopleSignedIn(): Person[] {
    const sessions = [...credentials.values()]
      .filter((each) => people.get(each.key.name) === each.key && isLive(each))
      .sort((a, b) => a.expiresAt - b.expiresAt);
    return [...new Map(sessions.map(({ key, expiresAt }) => [key, expiresAt]))].map(
      ([{ name, role }, end]) => ({ name, role, expiresAt: isoTime(end) }),
    );
  }

  return {
    list: () => [...keys.values()],
    async create(actor, name, role) {
      const secret = newSecret();
      await add(actor, name, role, digestOf(secret));
      return secret;
    },
    async revoke(actor, name) {
      await journal.append(actor, () => {
        if (!keys.has(name)) throw new Refusal(404, `There is no key named "${name}".`);
        return { action: "key.revoked", name };
      });
      // A hook with this key hears of no further pause or rule, so it counts as removed.
      const hook = findReport(journal.sql, { agent: name, sort: "hook", id: "" });
      const text = JSON.stringify({ installedAt: null, checkedAt: new Date() });
      if (hook) await journal.keep({ ...hook, text });
    },
    async issueLink(actor, name) {
      if (!keys.has(name)) {
        await add(actor, name, "operator", null).catch((error: unknown) => {
          // Replicas that start together all try to create the first operator's key.
          if (!keys.has(name)) throw error;
        });
      }
      const secret = newSecret();
      const expiresAt = after(LINK_LIFE_MS);
      await journal.append(actor, {
        action: "link.issued",
        name,
        digest: digestOf(secret),
        expiresAt,
      });
      return secret;
    },
    async signIn(secret) {
      const linked = keyFor(secret, "link");
      const { name } = linked ?? keyFor(secret, "key") ?? {};
      if (name === undefined) return null;
      const session = newSecret();
      const link = linked && digestOf(secret);
      try {
        await journal.append(name, () => {
          // Another browser, or another replica, may have spent the link meanwhile.
          if (link !== null && !credentials.has(link)) throw new Refusal(401, "It is spent.");
          const expiresAt = after(SESSION_LIFE_MS);
          return { action: "session.opened", name, digest: digestOf(session), link, expiresAt };
        });
        return session;
      } catch (error) {
        if (isRefusal(error) && error.status === 401) return null;
        throw error;
      }
    },
    async signOut(secret) {
      const key = keyFor(secret, "session");
      if (key)
        await journal.append(key.name, { action: "session.closed", digest: digestOf(secret) });
    },
    async signInPerson(name, role, lifeMs) {
      const session = newSecret();
      const digest = digestOf(session);
      const expiresAt = after(lifeMs);
      await journal.append(name, { action: "person.signed-in", name, role, digest, expiresAt });
      return session;
    },
    async signOutPerson(actor, name) {
      await journal.append(actor, () => {
        if (!people.has(name)) throw new Refusal(404, `Nobody named "${name}" is signed in.`);
        return { action: "person.signed-out", name };
      });
    },
    people: peopleSignedIn,
    byKey: (secret) => keyFor(secret, "key"),
    bySession: (secret) => keyFor(secret, "session"),
    hasOperator: () =>
      [...credentials.values()].some(
        (each) => each.sort !== "link" && each.key.role === "operator" && isLive(each),
      ),
  };
}
