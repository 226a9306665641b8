import { connection } from "next/server";
import type { Snapshot } from "@/lib/events";
import { runningEngine } from "./running";

/** The picture that a page is first painted with. */
export async function currentSnapshot(): Promise<Snapshot> {
  await connection();
  return runningEngine().views.full.channel.snapshot();
}
