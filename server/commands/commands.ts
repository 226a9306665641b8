import pLimit from "p-limit";
import type { Engine } from "@/server/queries/engine";
import { followLoading } from "@/server/queries/loading";
import type { ResearchTools } from "@/server/research/tools";
import { criticalItems } from "./alerts/critical-items";
import { alertWatch } from "./alerts/watch";
import { backgroundJob } from "./background-job";
import { type Breaker, openBreaker } from "./breaker/breaker";
import { unrecordedPauses } from "./breaker/unrecorded";
import { followBudgetChanges } from "./budget";
import type { CommandContext } from "./context";
import type { DatabaseWriter } from "./delivery/database-write";
import { startDeliveryQueue } from "./delivery/queue";
import { type Deliver, deliveryRouter } from "./delivery/router";
import { ttlOf } from "./delivery/staleness";
import type { Webhooks } from "./delivery/webhook";
import { followRunMessages } from "./hooks";
import { followAcknowledgers } from "./incidents";
import { startMonitors } from "./monitors";
import { followNumbering } from "./numbering";
import { followPins } from "./pins";
import { followRevokedKeys } from "./revoked-keys";
import { denyPausedCalls, ruleVerdicts } from "./rule-verdicts";
import { followRules } from "./rules";
import { followFirstApprovals } from "./two-operators";
import { followVerdicts } from "./verdict";

const ROUND_MS = 500;

/** The context that every command takes, with the breaker and the means to stop. */
export interface RunningCommands extends CommandContext {
  breaker: Breaker;
  /** Stops starting deliveries, and resolves once those under way are recorded. */
  finish: () => Promise<void>;
  stop: () => void;
}

/**
 * Builds the context that commands take. It also starts the background work, which retries
 * deliveries, lifts leases, applies rules, checks monitors and raises alerts.
 */
export function openCommands(
  engine: Engine,
  research: ResearchTools,
  databaseWriter: DatabaseWriter,
  webhooks: Webhooks,
  toHost: Deliver | null = null,
): RunningCommands {
  const { journal, settings, signer, pauses, catchUp, catchUpLater } = engine;
  const { reader } = engine.views.full;
  const peers = settings.peers ?? [];
  const send = deliveryRouter({ journal, signer, databaseWriter, webhooks, peers, toHost });
  const unrecorded = unrecordedPauses(journal, send);
  const deliveryQueue = startDeliveryQueue(
    journal,
    unrecorded.send,
    ttlOf(settings),
    () => void catchUp(),
  );
  const triageQueue = pLimit(1);
  const context: CommandContext = {
    journal,
    settings,
    reader,
    deliveryQueue,
    pauses,
    catchUp,
    catchUpLater,
    isIndexed: () => engine.mesh().ready && engine.mesh().stalled === null,
    loadingPlaces: followLoading(reader),
    oneTriageAtATime: (record) =>
      triageQueue(async () => {
        const recorded = await record();
        await catchUp();
        return recorded;
      }),
    numbering: followNumbering(journal),
    rules: followRules(journal, reader),
    firstApprovals: followFirstApprovals(journal),
    lastVerdictOf: followVerdicts(journal, deliveryQueue.outbox),
    lastBudgetChangeOf: followBudgetChanges(journal, deliveryQueue.outbox),
    pins: followPins(journal),
    acknowledgers: followAcknowledgers(journal),
    runMessagesFor: followRunMessages(journal),
    revokedKeys: followRevokedKeys(journal),
  };
  const breaker = openBreaker(context, signer, unrecorded);
  const stopMonitors = startMonitors(engine, context, research, webhooks);
  const listCritical = criticalItems(engine, context.loadingPlaces);
  const watchForAlerts = alertWatch(journal, webhooks);

  // Each job runs by itself, so that one that is slow or fails does not hold up the others.
  const watching = [
    backgroundJob("The journal's new entries have to wait", journal.sync),
    backgroundJob("Alerts have to wait", async () => {
      if (engine.mesh().ready) await watchForAlerts(await listCritical(), Date.now());
    }),
  ];
  const governing = [
    backgroundJob("Pauses and leases have to wait", breaker.liftExpiredAndRecord),
    backgroundJob("Rules have to wait", ruleVerdicts(context)),
    backgroundJob("Paused agents' held calls have to wait", () => denyPausedCalls(context)),
  ];

  function round(): void {
    for (const start of settings.readOnly ? watching : [...watching, ...governing]) start();
    void deliveryQueue.dispatch(
      ({ delivery }) => !settings.readOnly || delivery.type === "webhook",
    );
  }

  const rounds = setInterval(round, ROUND_MS);
  void engine.ready.then(round);

  function stopBackgroundWork(): void {
    stopMonitors();
    clearInterval(rounds);
  }

  return {
    ...context,
    breaker,
    finish() {
      stopBackgroundWork();
      return deliveryQueue.finish();
    },
    stop() {
      stopBackgroundWork();
      deliveryQueue.stop();
    },
  };
}
