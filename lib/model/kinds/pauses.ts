import { z } from "zod";
import { Base, moment, text } from "@/lib/model/base";
import type { KindDefinition } from "@/lib/model/definition";
import { plainTag, timeTag } from "@/lib/model/tags";

/** A pause file. A null `agent` is the whole mesh. */
export const Pause = Base.extend({
  kind: z.literal("pauses"),
  /** Null when the file was made by hand. */
  by: text,
  reason: text,
  until: moment,
  /** The name of the machine that has the file, where that is known. */
  machine: z.string().optional(),
  /** The agent's name as the file's name has it, which may be an alias or in another case. */
  writtenName: z.string().optional(),
});
export type Pause = z.infer<typeof Pause>;

export const pausesKind: KindDefinition<typeof Pause> = {
  schema: Pause,
  home: "/",
  about: "Pause files in the run directory.",
  fills: "Nothing is paused.",
  noun: ["pause", "pauses"],
  title: (pause) => `${pause.agent ?? "The mesh"} is paused`,
  columns: {},
  sort: "-at",
  row: (pause) => ({
    detail: pause.reason,
    tags: [plainTag(pause.by ? `by ${pause.by}` : "by hand"), timeTag("lifts", pause.until)],
  }),
};

/** Whether a pause names the agent, or is for the whole mesh. Null asks about the mesh itself. */
export function covers(pause: Pick<Pause, "agent">, agent: string | null): boolean {
  return pause.agent === null || pause.agent === agent;
}
