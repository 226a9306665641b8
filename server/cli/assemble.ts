import { authenticatorOf, type Policy } from "@/server/api/auth/authenticator";
import { openKeyring } from "@/server/api/auth/keyring";
import { openLimits } from "@/server/api/auth/limits";
import type { Services } from "@/server/api/services";
import { openCommands } from "@/server/commands/commands";
import type { DatabaseWriter } from "@/server/commands/delivery/database-write";
import type { Deliver } from "@/server/commands/delivery/router";
import type { Webhooks } from "@/server/commands/delivery/webhook";
import type { Engine } from "@/server/queries/engine";
import { openResearchTools } from "@/server/research/tools";

export interface Assembly {
  policy: Policy;
  databaseWriter: DatabaseWriter;
  webhooks: Webhooks;
  queryScript: URL;
  /** How a replica reaches collectors. */
  toHost?: Deliver;
}

/** Adds commands, research tools, authentication and rate limits to an engine. */
export function assemble(
  engine: Engine,
  { policy, databaseWriter, webhooks, queryScript, toHost }: Assembly,
): Services {
  const research = openResearchTools(engine, queryScript);
  return {
    engine,
    commands: openCommands(engine, research, databaseWriter, webhooks, toHost),
    research,
    authenticator: authenticatorOf(openKeyring(engine.journal), policy, engine.signer.keyId),
    limits: openLimits(),
    closing: new AbortController(),
  };
}
