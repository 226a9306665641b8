import type { IncomingMessage } from "node:http";
import type { Caller } from "@/lib/access";
import { type HeaderOf, type Policy, TOKEN_HOLDER } from "@/server/auth/gatekeeper";
import type { Running } from "./running";

export function headersOf(request: IncomingMessage): HeaderOf {
  return (name) => request.headers[name]?.toString() ?? null;
}

/** Of `X-Forwarded-For`, only the last entry is the proxy's own word. A caller can make up the rest. */
export function addressOf({ proxied }: Policy, request: IncomingMessage): string {
  const forwarded = proxied ? headersOf(request)("x-forwarded-for")?.split(",").at(-1) : null;
  return forwarded?.trim() || (request.socket.remoteAddress ?? "");
}

/** Identifies a caller, within the limits on guessing and on anonymous reading. */
export async function admit(
  { gatekeeper, limits }: Running,
  request: IncomingMessage,
): Promise<Caller | null> {
  const address = addressOf(gatekeeper.policy, request);
  let caller: Caller | null;
  try {
    caller = gatekeeper.identify(headersOf(request));
  } catch (refusal) {
    await limits.spend("failures", address);
    throw refusal;
  }
  if (!gatekeeper.policy.exposed) return caller;
  // A token that a person chose may be guessed. Keys cannot, so no stranger can lock their holders out.
  if (caller?.name === TOKEN_HOLDER) await limits.check("failures", address);
  if (!caller?.name) await limits.spend("anonymousReads", address);
  return caller;
}
