import { z } from "zod";
import { Base, moment, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag, stateTag } from "@/lib/model/tags";

/** A gate at which `agent` waits for `awaiting` to answer. `at` is when the wait began. */
export const Gate = Base.extend({
  kind: z.literal("gates"),
  key: z.string(),
  awaiting: text,
  session: text,
  filename: text,
  blocksUntil: text,
  fallback: text,
  /** `waiting`, `resolved`, `timed-out`, or whatever else the agent wrote. */
  status: text,
  timeoutAt: moment,
  resolvedAt: moment,
  resolvedBy: text,
});
export type Gate = z.infer<typeof Gate>;

export const gatesKind: KindDefinition<typeof Gate> = {
  schema: Gate,
  home: "/operations/gates",
  about: "At a gate, an agent stops until another party answers or the deadline passes.",
  fills: filledByTable("pending_handoffs or active_gates"),
  noun: ["gate", "gates"],
  title: (gate) => gate.key,
  columns: fields({ text: ["status", "awaiting", "session", "filename", "timeoutAt"] }),
  sort: "-at",
  row: (gate) => ({
    tags: [
      stateTag(gate.status),
      plainTag(gate.awaiting && `on ${gate.awaiting}`),
      gate.status === "waiting" && gate.timeoutAt
        ? { text: "deadline", at: gate.timeoutAt, tone: "warn" }
        : null,
      gate.status === "waiting" ? plainTag(gate.fallback && `then ${gate.fallback}`) : null,
    ],
  }),
  related: ({ session }) => relation("Session", "transport-sessions", { name: session }),
};
