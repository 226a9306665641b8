import type { ServerResponse } from "node:http";
import { parse, serialize } from "cookie";
import { z } from "zod";
import { OIDC_PATH } from "@/lib/api/access";
import { HOUR } from "@/lib/time/moment";
import type { HeaderOf, OidcSettings } from "@/server/api/auth/authenticator";
import { SignInSecrets, beginSignIn, finishSignIn, SignInError } from "@/server/api/auth/oidc";
import { roleOf } from "@/server/api/auth/role-mapping";
import type { Services } from "@/server/api/services";
import { OIDC_CALLBACK_PATH, SIGN_IN_PATH } from "./sign-in-link";

const COOKIE = "compositor-sign-in";
const ATTEMPT_SECONDS = 15 * 60;
/** A cookie holds 4 KB, so a longer address is not returned to. */
const LONGEST_NEXT = 1000;

const Pending = SignInSecrets.extend({ next: z.string() });

function pendingIn(cookies: string): z.infer<typeof Pending> | undefined {
  const fields = new URLSearchParams(parse(cookies)[COOKIE]);
  return Pending.safeParse(Object.fromEntries(fields)).data;
}

/** Where to go after signing in. That is never another site. */
function ownAddressOf(next: string, origin: string): string {
  const url = URL.canParse(next, origin) ? new URL(next, origin) : null;
  return url?.origin === origin && url.href.length <= LONGEST_NEXT ? url.href : origin;
}

/** Serves both steps of a sign-in through the provider. Returns where to send the browser. */
export async function serveOidcSignIn(
  { authenticator, engine }: Services,
  settings: OidcSettings,
  { pathname, search, searchParams: query }: URL,
  header: HeaderOf,
  response: ServerResponse,
): Promise<string> {
  const origin = settings.origin();
  const callback = origin + OIDC_CALLBACK_PATH;
  const secure = origin.startsWith("https:");
  const setCookie = (value: string, maxAge: number): void => {
    const options = { httpOnly: true, sameSite: "lax", path: OIDC_PATH, secure, maxAge } as const;
    response.appendHeader("set-cookie", serialize(COOKIE, value, options));
  };

  const pending = pathname === OIDC_PATH ? undefined : pendingIn(header("cookie") ?? "");
  const next = ownAddressOf(pending?.next ?? query.get("next") ?? "/", origin);

  try {
    if (pathname === OIDC_PATH) {
      const { url, attempt } = await beginSignIn(settings, callback);
      setCookie(new URLSearchParams({ ...attempt, next }).toString(), ATTEMPT_SECONDS);
      return url.href;
    }

    if (pending?.state !== query.get("state"))
      throw new SignInError("expired", `It was not begun in this browser at ${origin}.`);
    setCookie("", 0);
    const { name, ...identity } = await finishSignIn(settings, new URL(callback + search), pending);
    const role = roleOf(identity, settings.roles);
    const { keyring } = authenticator;
    if (role === null) {
      if (keyring.people().some((person) => person.name === name))
        await keyring.signOutPerson(name, name);
      throw new SignInError("unmapped", `No --oidc-role covers ${JSON.stringify(identity)}.`);
    }
    const session = await keyring.signInPerson(name, role, settings.sessionHours * HOUR);
    response.appendHeader("set-cookie", authenticator.cookieFor(session, header, secure));
    await engine.catchUp();
    return next;
  } catch (error) {
    if (!(error instanceof SignInError)) throw error;
    console.error(`A sign-in through ${settings.issuer} failed. ${error.message}`);
    return `${SIGN_IN_PATH}?failed=${error.failure}&next=${encodeURIComponent(next)}`;
  }
}
