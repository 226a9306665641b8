import { z } from "zod";
import { Base, Json, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import type { KindDefinition } from "@/lib/model/definition";
import { plainTag, timeTag } from "@/lib/model/tags";
import { counted, formatNumber } from "@/lib/text/words";

/** A list of the API, with its query string. */
export const PinnedList = z.object({ name: z.string(), query: z.string().max(10_000).default("") });

/** The figure of a list is its total. That of a query is its one number, or else its count of rows. */
export const Monitor = z.object({
  when: z.enum(["changes", "above", "below"]),
  figure: z.number().default(0),
  /** How long the figure must stay past its limit or, for `changes`, at rest before it clears. */
  forMinutes: z.number().min(0).max(10_080).default(0),
});
export type Monitor = z.infer<typeof Monitor>;

export const MonitorState = z.enum(["clear", "firing", "broken"]);

/** A query or a filtered list that is shown on Pulse. It has either `sql` or `list`. */
export const Pin = Base.extend({
  kind: z.literal("pins"),
  name: z.string(),
  by: z.string(),
  /** The body of `POST /api/v1/sql`, with its `chart` if it has one. */
  sql: Json,
  list: PinnedList.nullable(),
  monitor: Monitor.nullable(),
  /** Null until its monitor has been checked. */
  state: MonitorState.nullable(),
  since: text,
  detail: text,
  silencedUntil: text,
  removed: z.boolean(),
});
export type Pin = z.infer<typeof Pin>;

export function monitorInWords({ when, figure, forMinutes }: Monitor): string {
  if (when === "changes") return "alerts when the result changes";
  const span = forMinutes > 0 ? ` for ${counted(forMinutes, "minute")}` : "";
  return `alerts ${when} ${formatNumber(figure)}${span}`;
}

export const pinsKind: KindDefinition<typeof Pin> = {
  schema: Pin,
  home: "/operations/monitors",
  about: "Queries and lists that are pinned to Pulse. A pin with a monitor raises an alert.",
  fills: "Choose Pin on a query's result, or in the Export menu of any list.",
  noun: ["pin", "pins"],
  title: (pin) => pin.name,
  columns: fields({ text: ["state", "by"], boolean: ["removed"] }),
  sort: "at",
  row: ({ state, since, detail, monitor, by, silencedUntil, removed }) => ({
    detail,
    tags: [
      state && { text: state, tone: state === "clear" ? "good" : "bad" },
      plainTag(removed ? "removed" : monitor ? monitorInWords(monitor) : "not monitored"),
      plainTag(`by ${by}`),
      // The detail is written only when the state changes, so its figure can be old.
      timeTag("figure taken", state === "broken" ? null : since),
      timeTag("silence ends", silencedUntil),
    ],
  }),
};
