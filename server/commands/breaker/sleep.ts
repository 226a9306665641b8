import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { hostOf, isPeer } from "@/lib/agents/place";
import type { Origin } from "@/lib/model/base";
import type { Budget } from "@/lib/model/kinds/budgets";
import { type Addressee, allAddressees, foldersOf, namesOf } from "@/server/commands/addressees";
import type { CommandContext } from "@/server/commands/context";
import { PUT_TO_SLEEP } from "@/server/commands/delivery/write-statements";
import { count, select } from "@/server/index/select";
import type { DatabaseWrite, Delivery } from "@/server/journal/delivery";
import type { Journal } from "@/server/journal/journal";
import type { Outbox } from "@/server/journal/outbox";
import { DATABASES, discover } from "@/server/sources/discover";

/**
 * A write of `sleep_mode`. A pause needs it because agentd ignores all pause files, and meshd
 * ignores those for a single agent.
 */
export type SleepDelivery = Extract<Delivery, { type: "write" }> & {
  write: Extract<DatabaseWrite, { type: "sleep" }>;
};

export function isSleepDelivery(delivery: Delivery | undefined): delivery is SleepDelivery {
  return delivery?.type === "write" && delivery.write.type === "sleep";
}

/** One agent, or all of them, as found in their folders. This needs no index. */
export function agentsOnDisk(paths: string[], agent: string | null): Addressee[] {
  return paths
    .flatMap((path) => (existsSync(path) ? discover(path) : []))
    .filter(({ root, folder }) => root === folder || DATABASES.includes(basename(root)))
    .filter(({ owner }) => agent === null || owner.toLowerCase() === agent.toLowerCase())
    .map(({ owner, folder }) => {
      const database = join(folder, "state.db");
      return { agent: owner, folder, database: existsSync(database) ? database : null };
    });
}

/** The writes that put one agent to sleep, or every agent that has a `sleep_mode`. */
export function sleepDeliveries(context: CommandContext, agent: string | null): SleepDelivery[] {
  const { reader, settings } = context;
  if (!context.isIndexed() && !settings.bus) {
    const withoutSleep = databasesWithoutSleep(context);
    return agentsOnDisk(settings.paths, agent)
      .filter(({ database }) => !withoutSleep.has(database))
      .flatMap(sleepInFolder);
  }
  const budgets = select(reader, "budgets", "WHERE ? IS NULL OR agent = ?", agent, agent);
  const addressees = allAddressees(reader);
  const known = budgets.flatMap((budget) => sleepDeliveriesOf(context, budget, addressees));
  const unknown = onWithholdingHosts(context, agent).filter(
    ({ database }) => !known.some((write) => write.database === database),
  );
  return [...known, ...unknown.flatMap(sleepInFolder)];
}

/**
 * The agents whose collector has a profile, and so may keep their budgets on its host. Such a host
 * has a `skipped` record of its own name.
 */
function onWithholdingHosts({ reader }: CommandContext, agent: string | null): Addressee[] {
  const hosts = select(reader, "sources", "WHERE type = 'collector'")
    .map(({ path }) => path)
    .filter((host) => count(reader, "skipped", "WHERE path = ?", host) > 0);
  if (hosts.length === 0) return [];
  const addressees = agent === null ? allAddressees(reader) : foldersOf(reader, agent);
  return addressees.filter(({ folder }) => hosts.includes(hostOf(folder) ?? ""));
}

/**
 * Returns the databases whose budgets are known to have no `sleep_mode`. It uses the index even
 * while that is behind, and returns none if the index is damaged.
 */
function databasesWithoutSleep({ reader }: CommandContext): Set<string | null> {
  const databasesOf = (budgets: Budget[]): string[] =>
    budgets.flatMap(({ origins }) => origins.map(({ folder, path }) => join(folder, path)));
  try {
    const budgets = select(reader, "budgets");
    const withSleep = new Set(databasesOf(budgets.filter(({ sleepMode }) => sleepMode !== null)));
    return new Set(databasesOf(budgets).filter((database) => !withSleep.has(database)));
  } catch {
    return new Set();
  }
}

/**
 * The sleep write for an agent whose budget is not indexed. Without `sleep_mode` it does nothing.
 */
export function sleepInFolder({ agent, database }: Addressee): SleepDelivery[] {
  const write = { type: "sleep" as const, agentNames: [agent], asleep: true };
  return database === null ? [] : [{ type: "write", agent, database, write }];
}

/**
 * Returns no write for a budget of the older form, or one that is not a row of a live database.
 * Merged agents have one budget, which shows the first of its rows, but each has a row to write.
 * A write names its folder's owner, so that the right resume wakes that agent after a split.
 */
function sleepDeliveriesOf(
  { reader }: CommandContext,
  budget: Budget,
  addressees: Addressee[],
): SleepDelivery[] {
  const { agent, form, sleepMode, origins } = budget;
  const [shown] = origins;
  if (agent === null || form !== "spent" || sleepMode === null) return [];
  const agentNames = namesOf(reader, agent);
  const ownFolders = foldersOf(reader, agent, addressees);
  const ownerOf = ({ folder }: Origin): string | undefined =>
    ownFolders.find((own) => own.folder === folder)?.agent;
  return origins
    .filter(({ table, folder, path }) => table && !isPeer(folder) && DATABASES.includes(path))
    .filter((origin) => origin === shown || (origin.folder !== shown?.folder && ownerOf(origin)))
    .map((origin) => {
      const wasAwake = origin === shown && !sleepMode;
      const write = { type: "sleep" as const, agentNames, asleep: true, wasAwake };
      const database = join(origin.folder, origin.path);
      return { type: "write", agent: ownerOf(origin) ?? agent, database, write };
    });
}

export function wakeDeliveryOf(delivery: SleepDelivery): SleepDelivery {
  return {
    ...delivery,
    write: { type: "sleep", agentNames: delivery.write.agentNames, asleep: false },
  };
}

/**
 * Returns a function that lists the sleep writes of the agents that a pause put to sleep and that
 * are not yet woken. An agent that was already asleep is not listed, so a resume leaves it asleep.
 */
export function followSleepers(journal: Journal, outbox: Outbox): () => SleepDelivery[] {
  const sleepers = new Map<string, SleepDelivery>();
  const keyOf = ({ database, agent }: SleepDelivery): string => `${database}\n${agent ?? ""}`;
  journal.follow(({ event }) => {
    // Also trust `wasAwake`, since a write that is repeated after a crash finds its agent asleep.
    if (event.action === "breaker.set") {
      for (const delivery of event.deliveries.filter(isSleepDelivery))
        if (delivery.write.wasAwake) sleepers.set(keyOf(delivery), delivery);
    }
    if (event.action !== "delivery.done") return;
    const delivery = outbox.get(event.delivery)?.delivery;
    if (!isSleepDelivery(delivery)) return;
    if (!delivery.write.asleep) sleepers.delete(keyOf(delivery));
    else if (event.outcome.endsWith(PUT_TO_SLEEP)) sleepers.set(keyOf(delivery), delivery);
  });
  return () => [...sleepers.values()];
}
