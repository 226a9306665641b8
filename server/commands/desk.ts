import type { BreakerBody, BudgetBody, DecisionBody, Plan } from "@/lib/commands";
import { Refusal } from "@/lib/refusal";
import { alertWatch } from "@/server/alerts/watch";
import { carrier } from "@/server/delivery/carry";
import { startCourier } from "@/server/delivery/courier";
import type { Scribe } from "@/server/delivery/database-write";
import type { Webhooks } from "@/server/delivery/webhook";
import type { Engine } from "@/server/engine/engine";
import { causeOf } from "@/server/failure";
import type { Entry } from "@/server/journal/entry";
import { isOpen } from "@/server/journal/outbox";
import { attention } from "@/server/queries/attention";
import { leaseKeeper, setBreaker } from "./breaker";
import { changeBudget } from "./budget";
import { planFor, type Wording } from "./compose";
import { matterOf } from "./matter";
import { existing, type Office } from "./office";
import { resolveFlag, verifyClaim } from "./review";
import { giveVerdict, settledMatters } from "./verdict";

const ROUND_MS = 500;

/** A command is on record when it resolves. `failure` says why it has not been delivered yet. */
export type Receipt = Promise<{ failure: string | null }>;

type Decidable = "approvals" | "rounds";

/** Every command that an operator can give. */
export interface Desk {
  plan: (kind: Decidable, id: string, wording: Omit<Wording, "verdictId">) => Plan;
  decide: (actor: string, kind: Decidable, id: string, body: DecisionBody) => Receipt;
  setBreaker: (actor: string, body: BreakerBody) => Receipt;
  changeBudget: (actor: string, id: string, body: BudgetBody) => Receipt;
  resolveFlag: (actor: string, id: string, note: string) => Receipt;
  verifyClaim: (actor: string, id: string, note: string) => Receipt;
  giveUp: (actor: string, deliveryId: string, note: string) => Receipt;
  stop: () => void;
}

/** Also does what nobody asks for: it retries deliveries, lifts leases and raises alerts. */
export function openDesk(engine: Engine, scribe: Scribe, webhooks: Webhooks): Desk {
  const { journal, settings, signer } = engine;
  const office: Office = { journal, settings, reader: engine.views.full.reader };
  const carry = carrier(signer, scribe, webhooks);
  const courier = startCourier(journal, carry, () => void engine.catchUp());
  const settled = settledMatters(journal);
  const liftLeases = leaseKeeper(office);
  const watchForAlerts = alertWatch(journal, webhooks.targets);

  function round(): void {
    try {
      journal.sync();
      if (!settings.readOnly) liftLeases(Date.now());
      if (engine.mesh().ready) watchForAlerts(attention(office.reader, Date.now()), Date.now());
    } catch (error) {
      console.error(`Leases and alerts have to wait: ${causeOf(error)}`);
    }
    void courier.dispatch(({ delivery }) => !settings.readOnly || delivery.type === "webhook");
  }

  async function carriedOut({ seq }: Entry): Receipt {
    await courier.deliver(seq);
    await engine.catchUp();
    const stuck = [...courier.outbox.values()].find(
      (each) => each.orderedBy.seq === seq && isOpen(each),
    );
    return { failure: stuck ? (stuck.note ?? "An earlier delivery comes first") : null };
  }

  const budgetIsPending = (agent: string): boolean =>
    [...courier.outbox.values()].some(
      (each) =>
        isOpen(each) &&
        each.orderedBy.event.action === "budget.changed" &&
        each.orderedBy.event.agent === agent,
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
    setBreaker: async (actor, body) => carriedOut(setBreaker(office, actor, body)),
    changeBudget: async (actor, id, body) =>
      carriedOut(changeBudget(office, actor, id, body, budgetIsPending)),
    resolveFlag: async (actor, id, note) => carriedOut(resolveFlag(office, actor, id, note)),
    verifyClaim: async (actor, id, note) => carriedOut(verifyClaim(office, actor, id, note)),
    async giveUp(actor, id, reason) {
      const tracked = courier.outbox.get(existing(office, "deliveries", id).key);
      if (!tracked || !isOpen(tracked))
        throw new Refusal(409, "That delivery is no longer being tried.");
      return carriedOut(
        journal.append(actor, { action: "delivery.dropped", delivery: tracked.id, reason }),
      );
    },
    stop() {
      clearInterval(rounds);
      courier.stop();
    },
  };
}
