import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag, tagIf } from "@/lib/model/tags";

/** An entry of `session_log`: one working session of one agent. */
export const Session = Base.extend({
  kind: z.literal("sessions"),
  number,
  summary: text,
  artifacts: text,
  epistemicFlags: text,
});
export type Session = z.infer<typeof Session>;

export const sessionsKind: KindDefinition<typeof Session> = {
  schema: Session,
  home: "/wisdom/log",
  about: "Each agent's own summary of each of its working sessions.",
  fills: filledByTable("session_log"),
  noun: ["log entry", "log entries"],
  title: (session) => session.summary ?? `Session ${session.number ?? "without a number"}`,
  columns: {
    ...fields({ number: ["number"] }),
    flagged: { type: "boolean", of: (session) => session.epistemicFlags !== null },
  },
  sort: "-at",
  row: (session) => ({
    tags: [
      plainTag(session.number === null ? null : `session ${session.number}`),
      tagIf(session.epistemicFlags !== null, "flagged", "rose"),
    ],
  }),
  related: ({ number, agent }) => [
    ...relation("Predictions", "predictions", { agent, sessionNumber: number }),
    ...relation("Carried over", "carryover", { agent, sessionNumber: number }),
  ],
};
