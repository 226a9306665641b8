import { z } from "zod";
import { moment, number, text } from "./base";
import { type Tag, timeTag } from "./tags";

export const TriageAction = z.enum([
  "resolve",
  "dismiss",
  "duplicate",
  "snooze",
  "verify",
  "refute",
  "reopen",
]);
export type TriageAction = z.infer<typeof TriageAction>;

export const TRIAGE_WORDS: Record<TriageAction, string> = {
  resolve: "resolved",
  dismiss: "dismissed",
  duplicate: "marked as duplicate",
  snooze: "snoozed",
  verify: "verified",
  refute: "refuted",
  reopen: "reopened",
};

/** What an operator last did to a flag or a claim. */
export const TriageMark = z.object({
  action: TriageAction,
  at: moment,
  /** The journal entry that did it, by which it can be undone. Null if it was done elsewhere. */
  entry: number,
  /** When a snooze ends. */
  until: text,
  duplicateOf: text,
});
export type TriageMark = z.infer<typeof TriageMark>;

/** Whether an action takes a flag or a claim out of the debt. */
export function closes(action: TriageAction | undefined): boolean {
  return action !== undefined && action !== "snooze" && action !== "reopen";
}

export function snoozeTag(mark: TriageMark | undefined): Tag | null {
  return timeTag("snooze ends", mark?.until ?? null);
}
