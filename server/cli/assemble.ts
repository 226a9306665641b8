import { gatekeeperOf, type Policy } from "@/server/api/auth/authenticator";
import { openKeyring } from "@/server/api/auth/keyring";
import { openLimits } from "@/server/api/auth/limits";
import type { Running } from "@/server/api/running";
import { openDesk } from "@/server/commands/commands";
import type { Scribe } from "@/server/commands/delivery/database-write";
import type { Carry } from "@/server/commands/delivery/router";
import type { Webhooks } from "@/server/commands/delivery/webhook";
import type { Engine } from "@/server/queries/engine";
import { openBench } from "@/server/research/tools";

export interface Assembly {
  policy: Policy;
  scribe: Scribe;
  webhooks: Webhooks;
  queryScript: URL;
  /** How a replica reaches collectors. */
  toHost?: Carry;
}

/** Puts around an engine what lets people in, and what lets them act. */
export function assemble(
  engine: Engine,
  { policy, scribe, webhooks, queryScript, toHost }: Assembly,
): Running {
  return {
    engine,
    desk: openDesk(engine, scribe, webhooks, toHost),
    bench: openBench(engine, queryScript),
    gatekeeper: gatekeeperOf(openKeyring(engine.journal), policy, engine.signer.keyId),
    limits: openLimits(),
    closing: new AbortController(),
  };
}
