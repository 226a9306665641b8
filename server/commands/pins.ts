import { randomUUID } from "node:crypto";
import type { PinBody } from "@/lib/api/pins";
import { Refusal } from "@/lib/errors/refusal";
import { parseListQuery } from "@/lib/list/query";
import type { Monitor } from "@/lib/model/kinds/pins";
import { assertQuery } from "@/lib/sql/statement";
import type { JournalEvent } from "@/server/journal/event";
import type { Journal } from "@/server/journal/journal";
import { type StoredPin, trackPin } from "@/server/journal/pins";
import { listNamed } from "@/server/queries/names";

/** Each open Pulse keeps every pin up to date. */
const MOST_PINS = 24;

export interface Pins {
  /** The pins that have not been removed, straight from the journal. */
  all: () => StoredPin[];
  /** Resolves to the new pin's id. */
  add: (actor: string, body: PinBody) => Promise<string>;
  remove: (actor: string, id: string) => Promise<void>;
  monitor: (actor: string, id: string, monitor: Monitor | null) => Promise<void>;
  silence: (actor: string, id: string, until: string | null) => Promise<void>;
}

export function openPins(journal: Journal): Pins {
  const pins = new Map<string, StoredPin>();
  journal.follow((entry) => void trackPin(pins, entry));
  const all = (): StoredPin[] => [...pins.values()].filter(({ removed }) => !removed);

  async function change(
    actor: string,
    id: string,
    eventFor: (name: string) => JournalEvent,
  ): Promise<void> {
    await journal.append(actor, () => {
      const pin = pins.get(id);
      if (!pin || pin.removed) throw new Refusal(404, `There is no pin with the id "${id}".`);
      return eventFor(pin.name);
    });
  }

  return {
    all,
    async add(actor, { name, sql = null, list = null }) {
      if (Boolean(sql) === Boolean(list))
        throw new Refusal(400, 'A pin has either "sql" or "list".');
      if (sql) assertQuery(sql.sql);
      if (list) parseListQuery(listNamed(list.name), new URLSearchParams(list.query));
      const id = randomUUID();
      await journal.append(actor, () => {
        if (all().length >= MOST_PINS)
          throw new Refusal(409, `Pulse holds at most ${MOST_PINS} pins. Remove one first.`);
        const other = all().find((pin) => pin.name === name);
        if (other)
          throw new Refusal(409, `${other.by} has a pin called "${name}". Choose another name.`);
        return { action: "pin.added", id, name, sql, list };
      });
      return id;
    },
    remove: (actor, id) => change(actor, id, (name) => ({ action: "pin.removed", id, name })),
    monitor: (actor, id, monitor) =>
      change(actor, id, (name) => ({ action: "monitor.set", id, name, monitor })),
    async silence(actor, id, until) {
      if (until !== null && Date.parse(until) <= Date.now())
        throw new Refusal(400, "That time has passed.");
      await change(actor, id, (name) => ({ action: "monitor.silenced", id, name, until }));
    },
  };
}
