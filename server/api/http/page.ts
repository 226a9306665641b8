import { headers } from "next/headers";
import type { Caller } from "@/lib/api/access";
import type { Snapshot } from "@/lib/live/events";
import { audienceWithoutKey, type HeaderOf } from "@/server/api/auth/authenticator";
import { sharedServices } from "@/server/api/services";

type Visit =
  /** The caller, and the snapshot that their page is first rendered with. */
  | { caller: Caller; snapshot: Snapshot }
  /** Someone who may see nothing until they sign in. */
  | { caller: null; sessionEnded: boolean; readsWithoutKey: boolean; provider: string | null };

/** The host name of the identity provider, if there is one. */
export function providerName(): string | null {
  const { oidc } = sharedServices().authenticator.policy;
  return oidc ? new URL(oidc.issuer).hostname : null;
}

export async function currentVisit(): Promise<Visit> {
  const sent = await headers();
  const header: HeaderOf = (name) => sent.get(name);
  const { engine, authenticator } = sharedServices();
  const caller = authenticator.identify(header);
  if (caller) return { caller, snapshot: await engine.views[caller.audience].channel.snapshot() };
  return {
    caller,
    sessionEnded: authenticator.sessionOf(header) !== null,
    readsWithoutKey: audienceWithoutKey(authenticator.policy) !== null,
    provider: providerName(),
  };
}
