import { gatekeeperOf, type Policy } from "@/server/auth/gatekeeper";
import { openKeyring } from "@/server/auth/keyring";
import { openLimits } from "@/server/auth/limits";
import { openDesk } from "@/server/commands/desk";
import type { Carry } from "@/server/delivery/carry";
import type { Scribe } from "@/server/delivery/database-write";
import type { Webhooks } from "@/server/delivery/webhook";
import type { Running } from "@/server/http/running";
import { openBench } from "./bench";
import type { Engine } from "./engine";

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
