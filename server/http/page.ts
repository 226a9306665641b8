import { headers } from "next/headers";
import type { Caller } from "@/lib/access";
import type { Snapshot } from "@/lib/events";
import { running } from "./running";

/** Who is looking, and the picture that their page is first painted with. Null if they may see nothing. */
export async function currentVisit(): Promise<{ caller: Caller; snapshot: Snapshot } | null> {
  const sent = await headers();
  const { engine, gatekeeper } = running();
  const caller = gatekeeper.identify((name) => sent.get(name));
  return caller && { caller, snapshot: engine.views[caller.audience].channel.snapshot() };
}
