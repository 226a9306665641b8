import { isRefusal } from "@/lib/errors/refusal";
import { parseListQuery } from "@/lib/list/query";
import type { AttentionItem } from "@/lib/live/summary";
import type { Monitor } from "@/lib/model/kinds/pins";
import { MINUTE } from "@/lib/time/moment";
import { idOf } from "@/server/index/id";
import type { Delivery } from "@/server/journal/delivery";
import { SYSTEM } from "@/server/journal/event";
import type { StoredPin } from "@/server/journal/pins";
import { recordUnless } from "@/server/journal/record-unless";
import { causeOf } from "@/server/platform/errors";
import { currentPosition } from "@/server/queries/changes";
import type { Engine } from "@/server/queries/engine";
import { listNamed } from "@/server/queries/names";
import { runSql } from "@/server/research/sql/console";
import type { ResearchTools } from "@/server/research/tools";
import { alertDeliveries } from "./alerts/body";
import {
  type MonitorMemory,
  type MonitorReading,
  readingOf,
  stateAfter,
} from "./alerts/monitor-state";
import { backgroundJob } from "./background-job";
import { type CommandContext, isIndexWhole } from "./context";
import type { Webhooks } from "./delivery/webhook";

const ROUND_MS = 1000;
/** Between checks, a monitor waits `factor` times as long as its query took, or `leastMs`. */
const WAIT = { factor: 10, leastMs: 3000 };

interface MonitorCheck extends MonitorMemory {
  monitor: Monitor;
  /** The pin's `since` at the last check. When that changes, the next check is put off. */
  changedAt: string | null;
  reading?: MonitorReading;
  position?: string;
  nextCheckAt: number;
  readAt: number;
}

/**
 * The webhook posts that say a monitor has cleared. A firing monitor needs none from here, since it
 * is an attention item, for which `alertWatch` raises the alert.
 */
function clearedAlerts(webhooks: Webhooks, pin: StoredPin, detail: string): Delivery[] {
  const { id, name, state, since, silencedUntil } = pin;
  if (state === null || Date.parse(silencedUntil ?? "") > Date.now()) return [];
  const item: AttentionItem = {
    id: `pins/${id}/${since ?? ""}`,
    severity: "info",
    title: `The monitor "${name}" has cleared`,
    detail,
    agent: null,
    at: null,
    deadline: null,
    target: { kind: "pins", id },
  };
  return alertDeliveries(webhooks, "cleared", item, Date.now());
}

/** Checks the monitors, one at a time. Returns the function that stops doing so. */
export function startMonitors(
  engine: Engine,
  commands: CommandContext,
  research: ResearchTools,
  webhooks: Webhooks,
): () => void {
  const { journal, settings } = engine;
  const { reader, ask } = engine.views.full;
  const checks = new Map<string, MonitorCheck>();
  const stopping = new AbortController();

  async function read({ sql, list }: StoredPin, monitor: Monitor): Promise<MonitorReading> {
    try {
      if (sql) {
        const reviews = research.reviews.list("full");
        const { signal } = stopping;
        const context = { run: research.run, reader, ask, reviews, signal, user: SYSTEM };
        return readingOf(await runSql(context, sql), monitor);
      }
      const query = parseListQuery(listNamed(list?.name ?? ""), list?.query ?? "");
      const { total, items } = await ask("list", { ...query, exact: true });
      return { figure: total, digest: idOf(JSON.stringify([total, items.map(({ id }) => id)])) };
    } catch (error) {
      if (!isRefusal(error) || error.status >= 429) throw error;
      return { error: error.message };
    }
  }

  async function check(pin: StoredPin, monitor: Monitor): Promise<void> {
    const known = checks.get(pin.id);
    const own: MonitorCheck =
      known?.monitor === monitor ? known : { monitor, changedAt: null, nextCheckAt: 0, readAt: 0 };
    checks.set(pin.id, own);
    // Waiting after a change of state lets this replica's index see what caused it. The wait
    // begins when the replica learns of the change, since it may have been cut off.
    if (own.changedAt !== pin.since) {
      own.changedAt = pin.since;
      own.nextCheckAt = Math.max(own.nextCheckAt, Date.now() + WAIT.leastMs);
    }
    // A figure of a mesh that is only partly in the index would fire or clear a monitor falsely.
    if (Date.now() < own.nextCheckAt || !isIndexWhole(commands)) return;
    const position = currentPosition(reader);
    // A query can depend on the time, or on a table that is not indexed, so it is also run each minute.
    if (!own.reading || position !== own.position || Date.now() - own.readAt > MINUTE) {
      const began = Date.now();
      own.reading = await read(pin, monitor);
      const waitMs = Math.max(WAIT.leastMs, WAIT.factor * (Date.now() - began));
      Object.assign(own, { position, readAt: Date.now(), nextCheckAt: Date.now() + waitMs });
    }
    if (stopping.signal.aborted || !isIndexWhole(commands)) return;
    const { state, detail } = stateAfter(pin, monitor, own.reading, own, Date.now());
    if (state === pin.state) return;

    await recordUnless(journal, () => !commands.pins().includes(pin), {
      action: "monitor.changed",
      id: pin.id,
      name: pin.name,
      state,
      detail,
      digest: "digest" in own.reading ? own.reading.digest : pin.digest,
      deliveries: state === "clear" ? clearedAlerts(webhooks, pin, detail) : [],
    });
    await engine.catchUp();
  }

  async function checkAll(): Promise<void> {
    for (const pin of commands.pins()) {
      if (stopping.signal.aborted || settings.readOnly) return;
      if (!pin.monitor) continue;
      await check(pin, pin.monitor).catch((error: unknown) => {
        if (!stopping.signal.aborted)
          console.error(`The monitor "${pin.name}" has to wait: ${causeOf(error)}`);
      });
    }
  }

  const rounds = setInterval(backgroundJob("Monitors have to wait", checkAll), ROUND_MS);
  return () => {
    clearInterval(rounds);
    stopping.abort();
  };
}
