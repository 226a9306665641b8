import { existsSync, readdirSync, rmSync } from "node:fs";
import { z } from "zod";
import type { Folder } from "@/demo/folder/folder";
import type { Random } from "@/demo/random";
import { withFolders } from "@/demo/context";
import { AGENT_IDS } from "@/demo/story/agents";
import { reportPresence } from "@/demo/work/presence";
import { failInABurst } from "@/demo/work/runs";
import { seedSnapshots } from "@/demo/work/sensors";
import { DAY, HOUR } from "@/lib/time/moment";
import { seedEvents } from "./behaviour";
import { seedCaii } from "./caii";
import { HISTORY, seedHistory } from "./history";
import { seedKnowledge } from "./knowledge";
import { createAgent, IDENTITY_FILE } from "./profile";
import { seedWisdom } from "./wisdom";

const DemoIdentity = z.object({ fictional: z.literal(true) });

/** Writes five agents' folders, with a history that ends at `now`. An earlier demo is replaced. */
export function seedMesh(meshDir: string, now: number, random: Random): void {
  withFolders(meshDir, (folder) => {
    const context = { now, random, folder };
    const folders = AGENT_IDS.map((agent) => folder(agent));
    const foreign = folders.find((each) => !isReplaceable(each));
    if (foreign) throw new Error(`${foreign.dir} is not the demo's own, so it was left alone.`);
    for (const { dir } of folders) rmSync(dir, { recursive: true, force: true });

    for (const agent of AGENT_IDS) {
      createAgent({ ...context, now: now - HISTORY }, agent);
      seedKnowledge(context, agent);
    }
    seedHistory(context);
    for (const agent of AGENT_IDS) {
      seedWisdom(context, agent);
      seedSnapshots(context, agent);
      reportPresence(context, agent);
    }
    seedCaii(context);
    // Routine conversations do not start around 03:00 UTC, so the burst stands apart.
    failInABurst({ ...context, now: now - (now % DAY) - 2 * DAY + 3 * HOUR }, "lantern");
  });
  seedEvents(meshDir, now);
}

function isReplaceable(folder: Folder): boolean {
  if (!existsSync(folder.dir) || readdirSync(folder.dir).length === 0) return true;
  return DemoIdentity.safeParse(folder.readJson(IDENTITY_FILE)).success;
}
