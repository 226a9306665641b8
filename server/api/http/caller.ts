import type { IncomingMessage } from "node:http";
import type { Caller } from "@/lib/api/access";
import {
  bearerOf,
  type HeaderOf,
  type Policy,
  TOKEN_HOLDER,
} from "@/server/api/auth/authenticator";
import { looksLikeKey } from "@/server/api/auth/keyring";
import type { RateLimits } from "@/server/api/auth/limits";
import type { Services } from "@/server/api/services";

/** Carries the caller's address to handlers. `identifyCaller` overwrites whatever was sent. */
const ADDRESS_HEADER = "x-compositor-address";

export function headersOf(request: IncomingMessage): HeaderOf {
  return (name) => request.headers[name]?.toString() ?? null;
}

/** The proxy adds only the last entry of `X-Forwarded-For`. A caller can forge the earlier ones. */
export function addressOf({ proxied }: Policy, request: IncomingMessage): string {
  const forwarded = proxied ? headersOf(request)("x-forwarded-for")?.split(",").at(-1) : null;
  return forwarded?.trim() || (request.socket.remoteAddress ?? "");
}

/**
 * Counts a wrong key or sign-in link against its address. Keys and links are too long to guess, so
 * a correct one is accepted even over the limit.
 */
export function countWrongKey(limits: RateLimits, header: HeaderOf): Promise<void> {
  return limits.spend("failures", `key ${header(ADDRESS_HEADER) ?? ""}`);
}

/**
 * Identifies a caller, within the limits on guessing and on anonymous reading.
 *
 * A token that a person chose can be guessed, so past the limit even the right one is refused. The
 * limit also holds over all addresses together, since a local process can choose among millions.
 * Sessions and keys are never refused for another's guesses, so that an operator can always pause.
 */
export async function identifyCaller(
  { authenticator, limits }: Services,
  request: IncomingMessage,
): Promise<Caller | null> {
  const { policy } = authenticator;
  const address = addressOf(policy, request);
  request.headers[ADDRESS_HEADER] = address;
  const header = headersOf(request);
  let caller: Caller | null;
  try {
    caller = authenticator.identify(header);
  } catch (refusal) {
    // An agent that keeps trying its revoked key is not guessing the token.
    if (looksLikeKey(bearerOf(header) ?? "") && !looksLikeKey(policy.token ?? "")) {
      await countWrongKey(limits, header);
    } else {
      await limits.spend("failures", `token ${address}`);
      await limits.spend("tokenGuesses", "all");
    }
    throw refusal;
  }
  if (caller?.name === TOKEN_HOLDER) {
    await limits.check("failures", `token ${address}`);
    await limits.check("tokenGuesses", "all");
  }
  if (policy.exposed && !caller?.name) await limits.spend("anonymousReads", address);
  return caller;
}
