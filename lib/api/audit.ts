import { z } from "zod";
import { text } from "@/lib/model/base";

/** The answer of `/api/v1/audit/verification`. */
export const ChainVerification = z.object({
  intact: z.boolean(),
  entries: z.number(),
  /** The last valid entry's hash. Keep a copy elsewhere, to notice if entries are cut off later. */
  head: z.string(),
  fault: text,
});
export type ChainVerification = z.infer<typeof ChainVerification>;
