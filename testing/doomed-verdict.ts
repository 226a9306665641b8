import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { DecisionBody } from "@/lib/api/commands";
import { startIngest } from "@/server/cli/all-sources";
import { openCommands } from "@/server/commands/commands";
import { type DatabaseWriter, writeToDatabase } from "@/server/commands/delivery/database-write";
import { select } from "@/server/index/select";
import type { Settings } from "@/server/platform/settings";
import { stored } from "@/server/platform/sql";
import { startEngine } from "@/server/queries/engine";

// A process that approves the one request there is, and kills itself at the Nth moment around a
// step that reaches the disk. It exits normally when there are fewer moments than that.
const [settings = "", moment = ""] = process.argv.slice(2);
let left = Infinity;

function mayDie(): void {
  if (left-- === 0) process.kill(process.pid, "SIGKILL");
}

function mortal<Args extends unknown[], Result>(
  step: (...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => {
    mayDie();
    const result = step(...args);
    mayDie();
    return result;
  };
}

const { writeFileSync, linkSync, renameSync } = fs;
Object.assign(fs, {
  writeFileSync: mortal(writeFileSync),
  linkSync: mortal(linkSync),
  renameSync: mortal(renameSync),
});
syncBuiltinESMExports();

const engine = startEngine(stored<Settings>(settings), startIngest);
await engine.ready;
engine.journal.follow(mayDie);
const databaseWriter: DatabaseWriter = (database, write) =>
  Promise.resolve(JSON.stringify(mortal(writeToDatabase)(database, [write])));
const commands = openCommands(engine, databaseWriter, { targets: [], secret: null });

left = Number(moment);
for (const { id, cid } of select(engine.views.full.reader, "approvals")) {
  await commands.decide("ana", "approvals", id, DecisionBody.parse({ verdict: "approve", cid }));
}
process.exit(0);
