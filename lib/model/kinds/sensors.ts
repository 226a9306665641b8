import { z } from "zod";
import { Base } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { Block } from "@/lib/model/constructs";
import type { KindDefinition } from "@/lib/model/definition";
import { plainTag } from "@/lib/model/tags";
import { inWords, valueInWords } from "@/lib/text/words";

/** A sensor file, a block of an agent's mesh-state, or the traits on its card. */
export const Sensor = Base.extend({
  kind: z.literal("sensors"),
  name: z.string(),
  values: Block,
});
export type Sensor = z.infer<typeof Sensor>;

export const sensorsKind: KindDefinition<typeof Sensor> = {
  schema: Sensor,
  home: "/meta/psychometrics",
  about: "The counters that an agent's hooks keep, and the blocks that it reports.",
  fills: "This fills when an agent's hooks write to the run directory, or its card has traits.",
  noun: ["sensor", "sensors"],
  title: (sensor) => sensor.name,
  columns: fields({ text: ["name"] }),
  sort: "-at",
  row: ({ values }) => ({
    tags: Object.entries(values).map(([name, value]) =>
      plainTag(`${inWords(name)} ${valueInWords(value)}`),
    ),
  }),
};
