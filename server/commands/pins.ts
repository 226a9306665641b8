import { randomUUID } from "node:crypto";
import type { PinBody } from "@/lib/api/pins";
import { Refusal } from "@/lib/errors/refusal";
import { parseListQuery } from "@/lib/list/query";
import type { Monitor, Pin } from "@/lib/model/kinds/pins";
import { assertQuery } from "@/lib/sql/statement";
import type { Journal } from "@/server/journal/journal";
import { type StoredPin, trackPin } from "@/server/journal/pins";
import { listNamed } from "@/server/queries/names";
import { databaseOf } from "@/server/research/sql/databases";
import { assertNotPast, type CommandContext, recordOnceIndexed } from "./context";

/** Pins are limited, since every browser that shows Pulse runs the query of each one. */
const MOST_PINS = 24;

export function followPins(journal: Journal): CommandContext["pins"] {
  const pins = new Map<string, StoredPin>();
  journal.follow((entry) => void trackPin(pins, entry));
  return () => [...pins.values()].filter(({ removed }) => !removed);
}

export async function addPin(
  context: CommandContext,
  actor: string,
  { name, sql = null, list = null }: PinBody,
): Promise<Pin> {
  if (Boolean(sql) === Boolean(list)) throw new Refusal(400, 'A pin has either "sql" or "list".');
  if (sql) assertQuery(sql.sql);
  if (sql?.agent) databaseOf(context.reader, sql.agent, sql.database);
  if (list) parseListQuery(listNamed(list.name), list.query);
  const id = randomUUID();
  await context.journal.append(actor, () => {
    if (context.pins().length >= MOST_PINS)
      throw new Refusal(409, `Pulse holds at most ${MOST_PINS} pins. Remove one first.`);
    const other = context.pins().find((pin) => pin.name === name);
    if (other)
      throw new Refusal(409, `${other.by} has a pin called "${name}". Choose another name.`);
    return { action: "pin.added", id, name, sql, list };
  });
  return recordOnceIndexed(context, "pins", id);
}

function pinOr404({ pins }: CommandContext, id: string): Pick<StoredPin, "id" | "name"> {
  const pin = pins().find((each) => each.id === id);
  if (!pin) throw new Refusal(404, `There is no pin with the id "${id}".`);
  return { id, name: pin.name };
}

export async function removePin(
  context: CommandContext,
  actor: string,
  id: string,
  { isOperator }: { isOperator: boolean },
): Promise<void> {
  await context.journal.append(actor, () => {
    if (!isOperator && context.pins().some((pin) => pin.id === id && pin.monitor))
      throw new Refusal(403, "That pin has a monitor, so removing it takes the operator role.");
    return { action: "pin.removed", ...pinOr404(context, id) };
  });
}

export async function setMonitor(
  context: CommandContext,
  actor: string,
  id: string,
  monitor: Monitor | null,
): Promise<Pin> {
  const event = { action: "monitor.set", monitor } as const;
  await context.journal.append(actor, () => ({ ...event, ...pinOr404(context, id) }));
  return recordOnceIndexed(context, "pins", id);
}

export async function silenceMonitor(
  context: CommandContext,
  actor: string,
  id: string,
  until: string | null,
): Promise<Pin> {
  assertNotPast(until);
  const event = { action: "monitor.silenced", until } as const;
  await context.journal.append(actor, () => ({ ...event, ...pinOr404(context, id) }));
  return recordOnceIndexed(context, "pins", id);
}
