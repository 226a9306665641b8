import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition } from "@/lib/model/definition";
import { countTag, numberTag, plainTag } from "@/lib/model/tags";

/** One measurement of a kind of output against the kind that should balance it. */
const Generator = Base.extend({
  kind: z.literal("generators"),
  key: z.string(),
  name: text,
  outputCount: number,
  partner: text,
  balanceRatio: number,
  sessionNumber: number,
});

export const generatorsKind: KindDefinition<typeof Generator> = {
  schema: Generator,
  home: "/wisdom/generators",
  about:
    "Agents count each kind of their output, which they call a generator, against the kind that should balance it.",
  fills: filledByTable("generator_state"),
  noun: ["generator reading", "generator readings"],
  title: (generator) => generator.name ?? generator.key,
  columns: fields({ text: ["key"], number: ["balanceRatio", "outputCount"] }),
  sort: "-at",
  row: (generator) => ({
    tags: [
      countTag(generator.outputCount, "output"),
      plainTag(generator.partner && `against ${generator.partner}`),
      numberTag("balance", generator.balanceRatio),
    ],
  }),
};
