import { z } from "zod";

/** One agent's folder, or a lone database. */
export const InspectedFolder = z.object({
  agent: z.string(),
  /** The agent's id and its aliases. */
  names: z.array(z.string()),
  folder: z.string().nullable(),
  databases: z.array(z.string()),
});
export type InspectedFolder = z.infer<typeof InspectedFolder>;

export const Inspection = z.object({
  places: z.array(InspectedFolder),
  /** True for level 1, and false for level 2. */
  thorough: z.boolean(),
  publicKey: z.string().nullable(),
  scratch: z.string(),
});
export type Inspection = z.infer<typeof Inspection>;
