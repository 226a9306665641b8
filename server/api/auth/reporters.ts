import { Refusal } from "@/lib/errors/refusal";
import type { Services } from "@/server/api/services";
import { type Reporter, reporterFor } from "@/server/commands/reporter";
import type { HeaderOf } from "./authenticator";

/**
 * Authorises the caller as an agent. Only a reporter's key is accepted, so that nobody gives an agent a
 * key that could approve its own requests.
 */
export async function authoriseReporter(services: Services, header: HeaderOf): Promise<Reporter> {
  const { authenticator, limits, engine } = services;
  const agent = authenticator.authorise(header, "reporter");
  if (authenticator.identify(header)?.role !== "reporter") {
    const how = "Make one with `compositor keys add NAME --role reporter`.";
    throw new Refusal(403, `Only a reporter's key speaks as an agent. ${how}`);
  }
  await limits.spend("reports", agent);
  return reporterFor(engine, agent, () => authenticator.authorise(header, "reporter"));
}
