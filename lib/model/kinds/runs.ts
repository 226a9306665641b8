import { z } from "zod";
import { Base, flag, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition } from "@/lib/model/definition";
import { numberTag, plainTag, stateTag } from "@/lib/model/tags";
import { durationInWords } from "@/lib/text/words";

/** One model run. */
export const Run = Base.extend({
  kind: z.literal("runs"),
  event: text,
  prompt: text,
  status: text,
  failed: flag,
  exitCode: number,
  error: text,
  durationMs: number,
  /** In the agent's own unit. */
  cost: number,
});
export type Run = z.infer<typeof Run>;

export const runsKind: KindDefinition<typeof Run> = {
  schema: Run,
  home: "/operations/runs",
  about: "Each time that an agent ran its model, with the cost in the agent's own unit.",
  fills: filledByTable("deliberation_log or spawn_log"),
  noun: ["model run", "model runs"],
  title: (run) => run.prompt ?? run.event ?? "Model run",
  columns: fields({ text: ["status"], number: ["cost", "durationMs"], boolean: ["failed"] }),
  sort: "-at",
  row: (run) => ({
    detail: run.error,
    tags: [
      run.failed ? { text: run.status ?? "failed", tone: "bad" } : stateTag(run.status),
      plainTag(run.durationMs === null ? null : durationInWords(run.durationMs)),
      numberTag("cost", run.cost),
    ],
  }),
};
