import * as client from "openid-client";
import { z } from "zod";
import type { SignInFailure } from "@/lib/api/access";
import { causeOf } from "@/server/platform/errors";
import type { OidcSettings } from "./authenticator";
import type { Identity } from "./role-mapping";

const TIMEOUT_SECONDS = 10;

/** The secrets of one sign-in, which the browser keeps until it comes back from the provider. */
export const SignInSecrets = z.object({
  verifier: z.string(),
  state: z.string(),
  nonce: z.string(),
});
export type SignInSecrets = z.infer<typeof SignInSecrets>;

const Claims = z.object({
  sub: z.string(),
  email: z.string().optional().catch(undefined),
  email_verified: z.literal([true, "true"]).optional().catch(undefined),
  preferred_username: z.string().catch("user"),
  groups: z.union([z.array(z.string()), z.string().transform((one) => [one])]).catch([]),
});

/** The visitor sees only the text for `failure`. The message is for the server's log. */
export class SignInError extends Error {
  constructor(
    readonly failure: SignInFailure,
    message: string,
  ) {
    super(message);
  }
}

function signInErrorOf(error: unknown): SignInError {
  if (error instanceof client.AuthorizationResponseError)
    return new SignInError("declined", `The provider said ${JSON.stringify(error.error)}.`);
  if (error instanceof client.ResponseBodyError) {
    const failure = error.error === "invalid_grant" ? "expired" : "misconfigured";
    return new SignInError(failure, `The provider said ${JSON.stringify(error.error)}.`);
  }
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const isDown =
    error instanceof TypeError ||
    (error instanceof client.ClientError &&
      (error.code === "OAUTH_TIMEOUT" ||
        (error.cause instanceof Response && error.cause.status >= 500)));
  return new SignInError(isDown ? "unreachable" : "misconfigured", causeOf(cause));
}

/** Fetches the provider's settings at each sign-in, so that Compositor can start while it is down. */
function discoverProvider({
  issuer,
  clientId,
  clientSecret,
}: OidcSettings): Promise<client.Configuration> {
  const url = new URL(issuer);
  const proof = clientSecret === null ? client.None() : client.ClientSecretBasic(clientSecret);
  return client.discovery(url, clientId, undefined, proof, {
    timeout: TIMEOUT_SECONDS,
    // The issuer's setting accepts an http address only for a provider on this machine.
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- it is deprecated only as a warning
    execute: url.protocol === "http:" ? [client.allowInsecureRequests] : [],
  });
}

/** The address at the provider where a sign-in begins. */
export async function beginSignIn(
  settings: OidcSettings,
  callback: string,
): Promise<{ url: URL; attempt: SignInSecrets }> {
  const provider = await discoverProvider(settings).catch((error: unknown) => {
    throw signInErrorOf(error);
  });
  const attempt = {
    verifier: client.randomPKCECodeVerifier(),
    state: client.randomState(),
    nonce: client.randomNonce(),
  };
  const hasGroups = provider.serverMetadata().scopes_supported?.includes("groups");
  const url = client.buildAuthorizationUrl(provider, {
    redirect_uri: callback,
    scope: `openid email profile${hasGroups ? " groups" : ""}`,
    code_challenge: await client.calculatePKCECodeChallenge(attempt.verifier),
    code_challenge_method: "S256",
    state: attempt.state,
    nonce: attempt.nonce,
  });
  return { url, attempt };
}

/** Exchanges the code in the address that the browser came back to, and returns who signed in. */
export async function finishSignIn(
  settings: OidcSettings,
  callback: URL,
  attempt: SignInSecrets,
): Promise<Identity & { name: string }> {
  try {
    const provider = await discoverProvider(settings);
    const tokens = await client.authorizationCodeGrant(provider, callback, {
      pkceCodeVerifier: attempt.verifier,
      expectedState: attempt.state,
      expectedNonce: attempt.nonce,
    });
    const inToken = tokens.claims();
    // Some providers put the address and the groups in the token, and others only in the user info.
    const isWhole = inToken?.email !== undefined && inToken.groups !== undefined;
    const more =
      isWhole || provider.serverMetadata().userinfo_endpoint === undefined
        ? {}
        : await client.fetchUserInfo(provider, tokens.access_token, inToken?.sub ?? "");
    const claims = Claims.parse({ ...more, ...inToken });
    const address = claims.email_verified ? (claims.email?.toLowerCase() ?? null) : null;
    // People can often choose their own user name, so alone it could pass for another's.
    const name = address ?? `${claims.preferred_username} (${claims.sub})`;
    return { name, address, groups: claims.groups };
  } catch (error) {
    throw signInErrorOf(error);
  }
}
