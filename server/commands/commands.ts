import type { BudgetBody, DecisionBody, Plan } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import type { Entry } from "@/server/journal/entry";
import { isOpen, isResendable, type Tracked } from "@/server/journal/outbox";
import { causeOf } from "@/server/platform/errors";
import { attention } from "@/server/queries/attention";
import type { Engine } from "@/server/queries/engine";
import { alertWatch } from "./alerts/watch";
import { type Breaker, openBreaker } from "./breaker/breaker";
import { unrecordedPauses } from "./breaker/unrecorded";
import { changeBudget } from "./budget";
import type { Wording } from "./compose";
import { existing, type Office } from "./context";
import type { Scribe } from "./delivery/database-write";
import { startCourier } from "./delivery/queue";
import { carrier, type Carry } from "./delivery/router";
import { ttlOf } from "./delivery/staleness";
import type { Webhooks } from "./delivery/webhook";
import { followNumbering } from "./numbering";
import { planFor } from "./plan";
import { resolveFlag, verifyClaim } from "./review";
import { giveVerdict, settledMatters } from "./verdict";
import { matterOf } from "./verdict-target";

const ROUND_MS = 500;

/** A command is on record when it resolves. `failure` says why it has not been delivered yet. */
export type Receipt = Promise<{ failure: string | null }>;

type Decidable = "approvals" | "rounds";

/** Every command that an operator can give. */
export interface Desk {
  plan: (kind: Decidable, id: string, wording: Omit<Wording, "verdictId">) => Plan;
  decide: (actor: string, kind: Decidable, id: string, body: DecisionBody) => Receipt;
  setBreaker: Breaker["set"];
  breakerState: Breaker["state"];
  changeBudget: (actor: string, id: string, body: BudgetBody) => Receipt;
  resolveFlag: (actor: string, id: string, note: string) => Receipt;
  verifyClaim: (actor: string, id: string, note: string) => Receipt;
  giveUp: (actor: string, deliveryId: string, note: string) => Receipt;
  sendAgain: (actor: string, deliveryId: string) => Receipt;
  /** Resolves once the deliveries under way are on record. It starts no more. */
  finish: () => Promise<void>;
  stop: () => void;
}

/** Also does what nobody asks for: it retries deliveries, lifts leases and raises alerts. */
export function openDesk(
  engine: Engine,
  scribe: Scribe,
  webhooks: Webhooks,
  toHost: Carry | null = null,
): Desk {
  const { journal, settings, signer } = engine;
  const { reader } = engine.views.full;
  const office: Office = {
    ...{ journal, settings, reader, pauses: engine.pauses, catchUpLater: engine.catchUpLater },
    numbering: followNumbering(journal),
    isIndexed: () => engine.mesh().ready && engine.mesh().stalled === null,
  };
  const carry = carrier({ journal, signer, scribe, webhooks, peers: settings.peers ?? [], toHost });
  const unrecorded = unrecordedPauses(journal, carry);
  const courier = startCourier(
    journal,
    unrecorded.carry,
    ttlOf(settings),
    () => void engine.catchUp(),
  );
  const settled = settledMatters(journal, courier.outbox);
  const breaker = openBreaker(office, signer, courier, unrecorded);
  const watchForAlerts = alertWatch(journal, webhooks.targets);
  let minding: Promise<void> | null = null;

  async function mindLeasesAndAlerts(): Promise<void> {
    journal.sync();
    const items = engine.mesh().ready ? attention(reader, Date.now()) : null;
    await Promise.all([
      settings.readOnly || breaker.keepUp(),
      items && watchForAlerts(items, Date.now()),
    ]);
  }

  function round(): void {
    minding ??= mindLeasesAndAlerts()
      .catch((error: unknown) => console.error(`Leases and alerts have to wait: ${causeOf(error)}`))
      .finally(() => (minding = null));
    void courier.dispatch(({ delivery }) => !settings.readOnly || delivery.type === "webhook");
  }

  async function deliver(isPicked: (tracked: Tracked) => boolean): Receipt {
    await courier.dispatch(isPicked);
    await engine.catchUp();
    const stuck = courier.open().find(isPicked);
    return { failure: stuck ? (stuck.note ?? "An earlier delivery comes first") : null };
  }

  async function carriedOut(recording: Promise<Entry>): Receipt {
    const { seq } = await recording;
    return deliver(({ orderedBy }) => orderedBy.seq === seq);
  }

  function deliveryOf(id: string): Tracked | undefined {
    return courier.outbox.get(existing(office, "deliveries", id).key);
  }

  const budgetIsPending = (agent: string): boolean =>
    courier
      .open()
      .some(
        ({ orderedBy: { event } }) => event.action === "budget.changed" && event.agent === agent,
      );

  const rounds = setInterval(round, ROUND_MS);
  void engine.ready.then(round);

  return {
    plan: (kind, id, wording) =>
      planFor(office, matterOf(office, kind, id), {
        ...wording,
        verdictId: "(given when recorded)",
      }),
    decide: async (actor, kind, id, body) =>
      carriedOut(giveVerdict(office, settled, actor, matterOf(office, kind, id), body)),
    setBreaker: breaker.set,
    breakerState: breaker.state,
    changeBudget: async (actor, id, body) =>
      carriedOut(changeBudget(office, actor, id, body, budgetIsPending)),
    resolveFlag: async (actor, id, note) => carriedOut(resolveFlag(office, actor, id, note)),
    verifyClaim: async (actor, id, note) => carriedOut(verifyClaim(office, actor, id, note)),
    async giveUp(actor, id, reason) {
      // A try that is under way may yet succeed.
      await courier.dispatch((tracked) => tracked.id === deliveryOf(id)?.id);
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
        if (!tracked || !isResendable(tracked, courier.outbox))
          throw new Refusal(409, "That delivery cannot be sent again. Give its command anew.");
        return { action: "delivery.retried", delivery: tracked.id };
      });
      return deliver((tracked) => tracked.id === event.delivery);
    },
    finish() {
      clearInterval(rounds);
      return courier.finish();
    },
    stop() {
      clearInterval(rounds);
      courier.stop();
    },
  };
}
