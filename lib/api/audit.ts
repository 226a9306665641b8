import { z } from "zod";
import { text } from "@/lib/model/base";
/** The answer of `/api/v1/audit/verification`. */
export const ChainVerification = z.object({
  intact: z.boolean(),
  entries: z.number(),
  /** The last sound entry's hash. Keep it elsewhere to notice if the end is later cut off. */
  head: z.string(),
  fault: text,
});
export type ChainVerification = z.infer<typeof ChainVerification>;
