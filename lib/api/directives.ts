import { z } from "zod";
import { RecordRef } from "@/lib/model/record";
import { LONGEST } from "@/lib/text/cut";
import { optionalTime, optionalWords } from "./commands";

export const MOST_ATTACHED = 100;

/** A record as `{kind, id}`, or as the text `kind:id` or `kind/id`. */
const Attached = z.union([
  RecordRef,
  z
    .string()
    .transform((text): unknown => ({ ...text.match(/^(?<kind>[\w-]+)[:/](?<id>.+)$/s)?.groups }))
    .pipe(RecordRef),
]);

export const DirectiveBody = z.object({
  to: z
    .array(z.string().trim().min(1).max(LONGEST.name))
    .min(1)
    .max(1000)
    .describe("Agents by any of their names, or `all` for every agent that can be written to."),
  subject: z.string().trim().min(1).max(LONGEST.heading),
  body: optionalWords,
  session: z
    .string()
    .trim()
    .max(LONGEST.name)
    .nullish()
    .transform((name) => name?.normalize() || null)
    .describe("By default, a new session for this directive alone."),
  dueAt: optionalTime,
  about: z.array(Attached).max(MOST_ATTACHED).default([]),
  releaseGates: z
    .boolean()
    .default(false)
    .describe("Send it even though it releases a gate that waits on `human` in its session."),
});
export type DirectiveBody = z.infer<typeof DirectiveBody>;
