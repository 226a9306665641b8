import { z } from "zod";
import { Moment } from "@/lib/time/moment";

/** Visibility tiers, from the most open to the most closed. */
export const Tier = z.enum(["public", "shared", "commercial", "private"]);
export type Tier = z.infer<typeof Tier>;

/** A file, or a table in a database file, that a record was read from. */
export const Origin = z.object({
  folder: z.string(),
  /** Relative to `folder`, with forward slashes. */
  path: z.string(),
  table: z.string().nullable(),
});
export type Origin = z.infer<typeof Origin>;

export const Json = z.json();
export type Json = z.infer<typeof Json>;

/** Throughout the model, null means "no data". It never stands for zero, false or empty. */
export const text = z.string().nullable();
export const number = z.number().nullable();
export const flag = z.boolean().nullable();
export const moment = Moment.nullable();

/** What every kind of record has. */
export const Base = z.object({
  id: z.string(),
  /** The agent that the record is about or by, under its canonical name. */
  agent: text,
  at: z.iso.datetime().nullable(),
  /** The source gave only a date: `at` is that date's midnight in UTC. */
  dateOnly: z.boolean(),
  tier: Tier,
  origins: z.array(Origin),
  /** Each is `type:value`. */
  facets: z.array(z.string()),
  /** Values that were present in the source but could not be understood. */
  caveats: z.array(z.string()),
});
export type Base = z.infer<typeof Base>;
