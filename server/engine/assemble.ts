import { gatekeeperOf, type Policy } from "@/server/auth/gatekeeper";
import { openKeyring } from "@/server/auth/keyring";
import { openLimits } from "@/server/auth/limits";
import { openDesk } from "@/server/commands/desk";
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
}

/** Puts around an engine what lets people in, and what lets them act. */
export function assemble(
  engine: Engine,
  { policy, scribe, webhooks, queryScript }: Assembly,
): Running {
  return {
    engine,
    desk: openDesk(engine, scribe, webhooks),
    bench: openBench(engine, queryScript),
    gatekeeper: gatekeeperOf(openKeyring(engine.journal), policy, engine.signer.keyId),
    limits: openLimits(),
  };
}
