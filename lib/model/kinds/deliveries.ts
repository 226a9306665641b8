import { z } from "zod";
import { Base, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import type { KindDefinition } from "@/lib/model/definition";
import { stateTag } from "@/lib/model/tags";

/** One thing that a command has to do outside the journal. */
export const DeliveryRecord = Base.extend({
  kind: z.literal("deliveries"),
  key: z.string(),
  subject: z.string(),
  target: z.string(),
  state: z.enum(["waiting", "failing", "done", "dropped"]),
  note: text,
  /** The delivery was given up, and an operator can send it again. */
  resendable: z.boolean(),
});
export type DeliveryRecord = z.infer<typeof DeliveryRecord>;

export const deliveriesKind: KindDefinition<typeof DeliveryRecord> = {
  schema: DeliveryRecord,
  home: "/operations/audit",
  about:
    "What each command had to write or send. One that fails is tried again until it is done or given up.",
  fills: "This fills when an operator gives a verdict or a command.",
  noun: ["delivery", "deliveries"],
  title: (delivery) => delivery.subject,
  columns: fields({ text: ["state", "key"] }),
  sort: "-at",
  row: (delivery) => ({ detail: delivery.note, tags: [stateTag(delivery.state)] }),
};
