import pLimit from "p-limit";
import { causeOf } from "@/server/platform/errors";
import type { Engine } from "@/server/queries/engine";
import { followLoading } from "@/server/queries/loading";
import type { ResearchTools } from "@/server/research/tools";
import { criticalItems } from "./alerts/critical-items";
import { alertWatch } from "./alerts/watch";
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
  };
  const breaker = openBreaker(context, signer, unrecorded);
  const applyRules = ruleVerdicts(context);
  const stopMonitors = startMonitors(engine, context, research, webhooks);
  const listCritical = criticalItems(engine, context.loadingPlaces);
  const watchForAlerts = alertWatch(journal, webhooks);
  let checking: Promise<void> | null = null;

  async function checkInBackground(): Promise<void> {
    journal.sync();
    await Promise.all([
      settings.readOnly || breaker.liftExpiredAndRecord(),
      settings.readOnly || applyRules(),
      settings.readOnly || denyPausedCalls(context),
      engine.mesh().ready && listCritical().then((items) => watchForAlerts(items, Date.now())),
    ]);
  }

  function round(): void {
    checking ??= checkInBackground()
      .catch((error: unknown) =>
        console.error(`Leases, rules and alerts have to wait: ${causeOf(error)}`),
      )
      .finally(() => (checking = null));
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
