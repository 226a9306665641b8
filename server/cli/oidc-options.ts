import { type Command, InvalidArgumentError } from "commander";
import { Role } from "@/lib/api/access";
import type { OidcSettings } from "@/server/api/auth/authenticator";
import { GROUP_PREFIX, type RoleMapping } from "@/server/api/auth/role-mapping";
import { isLoopback } from "@/server/api/http/guard";
import { collect, parseAmount, parseUrl, setting } from "./options";

/** The options of the identity provider, and those that decide where it sends people back to. */
export interface OidcOptions {
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcRole?: RoleMapping;
  oidcSessionHours: number;
  host: string;
  publicUrl?: string;
  allowHost?: string[];
  trustProxy?: boolean;
}

/** A reporter is an agent, so no person has that role. */
const PersonsRole = Role.exclude(["reporter"]);
/** A session cannot outlast its cookie. */
const LONGEST_SESSION_HOURS = 30 * 24;

function parseIssuer(text: string): string {
  const { protocol, hostname } = new URL(parseUrl(text));
  if (protocol === "https:" || isLoopback(hostname)) return text;
  throw new InvalidArgumentError("Use an https address, unless the provider is on this machine.");
}

function parseHours(text: string): number {
  if (parseAmount(text) <= LONGEST_SESSION_HOURS) return Number(text);
  throw new InvalidArgumentError(`Use at most ${LONGEST_SESSION_HOURS}, which is 30 days.`);
}

/** A comma ends a pair only before another pair or at the end, since a group's name can hold one. */
const BETWEEN_PAIRS = /,(?=[\s,]*(?:group:|$)|[^,=]*@)/i;
/**
 * Finds where a pair has ended inside what would be one group's name, as in `ops=operator,lab`.
 * A directory's name such as `cn=operator,ou=groups` does not count.
 */
const RUN_TOGETHER =
  /(?![:,]\s*(?:cn|ou|o|dc)=\w+,[^,]*=)[:,][^:,]*=\s*(?:viewer|researcher|operator)\s*,\s*(.*)/i;

function collectRoles(text: string, earlier: RoleMapping = {}): RoleMapping {
  const pairs = collect(text, [], BETWEEN_PAIRS).map((pair): [string, Role] => {
    const [, who = "", name] = /^(.*?)\s*=\s*(\w+)$/.exec(pair) ?? [];
    const role = PersonsRole.safeParse(name?.toLowerCase()).data;
    const isNamed = who.startsWith(GROUP_PREFIX) || (who.includes("@") && !who.includes(","));
    const [, unprefixed] = RUN_TOGETHER.exec(who) ?? [];
    if (unprefixed !== undefined)
      throw new InvalidArgumentError(
        `Write it as group:NAME=ROLE: "${unprefixed}" lacks "group:".`,
      );
    if (role && isNamed) return [who, role];
    throw new InvalidArgumentError(
      "Write it as group:NAME=ROLE or ADDRESS=ROLE, where ROLE is viewer, researcher or operator.",
    );
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

export function withOidcOptions(command: Command): Command {
  return command
    .addOption(
      setting("--oidc-issuer <url>", "an OpenID Connect provider to sign in with").argParser(
        parseIssuer,
      ),
    )
    .addOption(setting("--oidc-client-id <id>", "Compositor's client id at that provider"))
    .addOption(
      setting("--oidc-role <who=role>", "the role of group:NAME, or of an address").argParser(
        collectRoles,
      ),
    )
    .addOption(
      setting("--oidc-session-hours <hours>", "how long such a sign-in lasts")
        .default(12)
        .argParser(parseHours),
    );
}

/** Null if no provider is set. Throws if a setting that it needs is missing. */
export function oidcSettingsOf(options: OidcOptions, origin: () => string): OidcSettings | null {
  const { oidcIssuer: issuer, oidcClientId: clientId, oidcRole: roles } = options;
  if (issuer === undefined) {
    if (clientId === undefined && roles === undefined) return null;
    throw new Error("--oidc-client-id and --oidc-role need --oidc-issuer.");
  }
  if (clientId === undefined) throw new Error("--oidc-issuer needs --oidc-client-id.");
  const { host, allowHost, trustProxy, publicUrl } = options;
  if (publicUrl === undefined && (allowHost || trustProxy || !isLoopback(host)))
    throw new Error("Give --public-url, so that the provider can send people back to it.");
  if (roles === undefined)
    console.error(`No --oidc-role is set, so nobody can sign in through ${issuer}.`);
  const clientSecret = process.env.COMPOSITOR_OIDC_CLIENT_SECRET?.trim() || null;
  const sessionHours = options.oidcSessionHours;
  return { issuer, clientId, clientSecret, roles: roles ?? {}, sessionHours, origin };
}
