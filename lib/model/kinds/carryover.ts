import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition, relation } from "@/lib/model/definition";
import { numberTag, stateTag } from "@/lib/model/tags";

/** Work that a session handed on to the next. */
const Carryover = Base.extend({
  kind: z.literal("carryover"),
  item: z.string(),
  status: text,
  reason: text,
  sessionNumber: number,
  sessionsCarried: number,
  resolvedSession: number,
});

export const carryoverKind: KindDefinition<typeof Carryover> = {
  schema: Carryover,
  home: "/wisdom/carryover",
  about: "Work that one session left unfinished and handed on to the next.",
  fills: filledByTable("work_carryover"),
  noun: ["carried item", "carried items"],
  title: (carried) => carried.item,
  columns: fields({ text: ["status"], number: ["sessionsCarried", "sessionNumber"] }),
  sort: "-sessionsCarried",
  row: (carried) => ({
    detail: carried.reason,
    tags: [stateTag(carried.status), numberTag("sessions carried", carried.sessionsCarried)],
  }),
  related: ({ sessionNumber, agent }) =>
    relation("Session", "sessions", { agent, number: sessionNumber }),
};
