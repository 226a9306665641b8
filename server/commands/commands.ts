import pLimit from "p-limit";
import type {
  BatchBody,
  BatchItem,
  BatchResult,
  BudgetBody,
  DecisionBody,
  NamingBody,
  Plan,
  Receipt,
} from "@/lib/api/commands";
import type { DirectiveBody } from "@/lib/api/directives";
import type { TriageBody, Triaged } from "@/lib/api/triage";
import { Refusal } from "@/lib/errors/refusal";
import type { JournalEntry } from "@/server/journal/entry";
import { isOpen, isResendable, type TrackedDelivery } from "@/server/journal/outbox";
import { causeOf } from "@/server/platform/errors";
import { attention } from "@/server/queries/attention";
import type { Engine } from "@/server/queries/engine";
import type { ResearchTools } from "@/server/research/tools";
import { alertWatch } from "./alerts/watch";
import { decideBatch, planBatch } from "./batch";
import { type Breaker, openBreaker } from "./breaker/breaker";
import { unrecordedPauses } from "./breaker/unrecorded";
import { changeBudget } from "./budget";
import type { Wording } from "./compose";
import { type CommandContext, recordOr404 } from "./context";
import type { DatabaseWriter } from "./delivery/database-write";
import { startDeliveryQueue } from "./delivery/queue";
import { type Deliver, deliveryRouter } from "./delivery/router";
import { ttlOf } from "./delivery/staleness";
import type { Webhooks } from "./delivery/webhook";
import { planDirective, sendDirective, stopWaiting } from "./directive";
import { type Hooks, openHooks } from "./hooks";
import { type Incidents, openIncidents } from "./incidents";
import { startMonitors } from "./monitors";
import { nameAgent } from "./naming";
import { followNumbering } from "./numbering";
import { openPins, type Pins } from "./pins";
import { planFor } from "./plan";
import { resolveFlag, verifyClaim } from "./review";
import { ruleVerdicts } from "./rule-verdicts";
import { openRules, type Rules } from "./rules";
import { triage, undoTriage } from "./triage";
import { followFirstApprovals } from "./two-operators";
import { followVerdicts, verdictEvent } from "./verdict";
import { verdictTargetOf } from "./verdict-target";

const ROUND_MS = 500;

type Decidable = "approvals" | "rounds";

/**
 * Every command that an operator can give. A command is in the journal when its promise resolves.
 */
export interface Commands {
  plan: (kind: Decidable, id: string, wording: Omit<Wording, "verdictId">) => Plan;
  decide: (actor: string, kind: Decidable, id: string, body: DecisionBody) => Promise<Receipt>;
  planBatch: (ids: string[]) => BatchItem[];
  decideBatch: (actor: string, body: BatchBody) => Promise<BatchResult>;
  planDirective: (actor: string, given: Pick<DirectiveBody, "to" | "session">) => Plan;
  direct: (actor: string, body: DirectiveBody) => Promise<Receipt & { id: string }>;
  stopWaiting: (actor: string, id: string, note: string) => Promise<Receipt>;
  rules: Rules;
  hooks: Hooks;
  incidents: Incidents;
  pins: Pins;
  setBreaker: Breaker["set"];
  breakerState: Breaker["state"];
  changeBudget: (actor: string, id: string, body: BudgetBody) => Promise<Receipt>;
  resolveFlag: (actor: string, id: string, note: string) => Promise<Receipt>;
  verifyClaim: (actor: string, id: string, note: string) => Promise<Receipt>;
  triage: (actor: string, body: TriageBody) => Promise<Triaged>;
  undoTriage: (actor: string, entry: number) => Promise<Triaged>;
  nameAgent: (actor: string, id: string, body: NamingBody) => Promise<Receipt>;
  giveUp: (actor: string, deliveryId: string, note: string) => Promise<Receipt>;
  sendAgain: (actor: string, deliveryId: string) => Promise<Receipt>;
  /** Stops starting deliveries, and resolves once those under way are recorded. */
  finish: () => Promise<void>;
  stop: () => void;
}

/** Also starts the background work: retrying deliveries, lifting leases, applying rules, checking monitors and raising alerts. */
export function openCommands(
  engine: Engine,
  research: ResearchTools,
  databaseWriter: DatabaseWriter,
  webhooks: Webhooks,
  toHost: Deliver | null = null,
): Commands {
  const { journal, settings, signer } = engine;
  const { reader } = engine.views.full;
  const context: CommandContext = {
    ...{ journal, settings, reader, pauses: engine.pauses, catchUpLater: engine.catchUpLater },
    numbering: followNumbering(journal),
    rules: openRules(journal, reader),
    firstApprovals: followFirstApprovals(journal),
    isIndexed: () => engine.mesh().ready && engine.mesh().stalled === null,
  };
  const send = deliveryRouter({
    journal,
    signer,
    databaseWriter,
    webhooks,
    peers: settings.peers ?? [],
    toHost,
  });
  const unrecorded = unrecordedPauses(journal, send);
  const deliveryQueue = startDeliveryQueue(
    journal,
    unrecorded.send,
    ttlOf(settings),
    () => void engine.catchUp(),
  );
  const settled = followVerdicts(journal, deliveryQueue.outbox);
  const breaker = openBreaker(context, signer, deliveryQueue, unrecorded);
  const applyRules = ruleVerdicts(context, settled);
  const pins = openPins(journal);
  const stopMonitors = startMonitors(engine, pins, research, webhooks);
  const watchForAlerts = alertWatch(journal, webhooks);
  let checking: Promise<void> | null = null;

  async function checkInBackground(): Promise<void> {
    journal.sync();
    const items = engine.mesh().ready ? attention(reader, Date.now()) : null;
    await Promise.all([
      settings.readOnly || breaker.liftExpiredAndRecord(),
      settings.readOnly || applyRules(),
      items && watchForAlerts(items, Date.now()),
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

  async function deliver(isPicked: (tracked: TrackedDelivery) => boolean): Promise<Receipt> {
    await deliveryQueue.dispatch(isPicked);
    await engine.catchUp();
    const stuck = deliveryQueue.open().find(isPicked);
    return { failure: stuck ? (stuck.note ?? "An earlier delivery comes first") : null };
  }

  async function carriedOut(recording: JournalEntry | Promise<JournalEntry>): Promise<Receipt> {
    const { seq } = await recording;
    return deliver(({ orderedBy }) => orderedBy.seq === seq);
  }

  /** A triage reads the states that it replaces from the index, so it waits for the one before. */
  const inTurn = pLimit(1);
  async function triaged(record: () => ReturnType<typeof triage>): Promise<Triaged> {
    const [entry, counts] = await inTurn(() =>
      record().then(async (done) => {
        await engine.catchUp();
        return done;
      }),
    );
    return { ...counts, ...(await carriedOut(entry)) };
  }

  function deliveryOf(id: string): TrackedDelivery | undefined {
    return deliveryQueue.outbox.get(recordOr404(context, "deliveries", id).key);
  }

  const budgetIsPending = (agent: string): boolean =>
    deliveryQueue
      .open()
      .some(
        ({ orderedBy: { event } }) => event.action === "budget.changed" && event.agent === agent,
      );

  const rounds = setInterval(round, ROUND_MS);
  void engine.ready.then(round);

  return {
    plan: (kind, id, wording) =>
      planFor(context, verdictTargetOf(context, kind, id), {
        ...wording,
        verdictId: "(given when recorded)",
      }),
    async decide(actor, kind, id, body) {
      const target = verdictTargetOf(context, kind, id);
      const entry = await journal.append(actor, () =>
        verdictEvent(context, settled, actor, target, body),
      );
      if (entry.event.action === "verdict.given") return carriedOut(entry);
      return { failure: "A rule requires a second operator to approve it too." };
    },
    planBatch: (ids) => planBatch(context, ids),
    async decideBatch(actor, body) {
      const [entry, result] = await decideBatch(context, settled, actor, body);
      return { ...result, ...(await carriedOut(entry)) };
    },
    planDirective: (actor, given) => planDirective(context, actor, given),
    async direct(actor, body) {
      const entry = await sendDirective(context, actor, body);
      return { id: entry.event.id, ...(await carriedOut(entry)) };
    },
    stopWaiting: async (actor, id, note) => carriedOut(stopWaiting(context, actor, id, note)),
    rules: context.rules,
    hooks: openHooks(context, engine.catchUp),
    incidents: openIncidents(context),
    pins,
    setBreaker: breaker.set,
    breakerState: breaker.state,
    changeBudget: async (actor, id, body) =>
      carriedOut(changeBudget(context, actor, id, body, budgetIsPending)),
    resolveFlag: async (actor, id, note) => carriedOut(resolveFlag(context, actor, id, note)),
    verifyClaim: async (actor, id, note) => carriedOut(verifyClaim(context, actor, id, note)),
    triage: (actor, body) => triaged(() => triage(context, actor, body)),
    undoTriage: (actor, entry) => triaged(() => undoTriage(context, actor, entry)),
    nameAgent: async (actor, id, body) => carriedOut(nameAgent(context, actor, id, body)),
    async giveUp(actor, id, reason) {
      // Wait for any try that is under way, since it may still succeed.
      await deliveryQueue.dispatch((tracked) => tracked.id === deliveryOf(id)?.id);
      const dropping = journal.append(actor, () => {
        const tracked = deliveryOf(id);
        if (!tracked || !isOpen(tracked))
          throw new Refusal(409, "That delivery is no longer being tried.");
        return { action: "delivery.dropped", delivery: tracked.id, reason };
      });
      return carriedOut(dropping);
    },
    async sendAgain(actor, id) {
      const { event } = await journal.append(actor, () => {
        const tracked = deliveryOf(id);
        if (!tracked || !isResendable(tracked, deliveryQueue.outbox))
          throw new Refusal(409, "That delivery cannot be sent again. Give its command anew.");
        return { action: "delivery.retried", delivery: tracked.id };
      });
      return deliver((tracked) => tracked.id === event.delivery);
    },
    finish() {
      stopMonitors();
      clearInterval(rounds);
      return deliveryQueue.finish();
    },
    stop() {
      stopMonitors();
      clearInterval(rounds);
      deliveryQueue.stop();
    },
  };
}
