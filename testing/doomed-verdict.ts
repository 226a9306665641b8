import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { BatchBody } from "@/lib/api/commands";
import { TriageBody } from "@/lib/api/triage";
import { startIngest } from "@/server/cli/all-sources";
import { decideBatch } from "@/server/commands/batch";
import { openCommands } from "@/server/commands/commands";
import { type DatabaseWriter, writeToDatabase } from "@/server/commands/delivery/database-write";
import { triage } from "@/server/commands/triage";
import { select } from "@/server/index/select";
import { lastLink } from "@/server/journal/journal";
import type { Settings } from "@/server/platform/settings";
import { stored } from "@/server/platform/sql";
import { startEngine } from "@/server/queries/engine";
import { openResearchTools } from "@/server/research/tools";
import { approveRequest } from "./approve";

// A process that approves every request or resolves every flag, and kills itself at the Nth kill
// point. There is one before and one after each write to disk. If there are fewer than N, it exits
// normally.
const [settings = "", moment = "", command = "verdict"] = process.argv.slice(2);
let killPointsLeft = Infinity;

function killPoint(): void {
  if (killPointsLeft-- === 0) process.kill(process.pid, "SIGKILL");
}

function withKillPoints<Args extends unknown[], Result>(
  step: (...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => {
    killPoint();
    const result = step(...args);
    killPoint();
    return result;
  };
}

const { writeFileSync, linkSync, renameSync } = fs;
Object.assign(fs, {
  writeFileSync: withKillPoints(writeFileSync),
  linkSync: withKillPoints(linkSync),
  renameSync: withKillPoints(renameSync),
});
syncBuiltinESMExports();

const engine = startEngine(stored<Settings>(settings), startIngest);
await engine.ready;
engine.journal.follow(killPoint);
const databaseWriter: DatabaseWriter = (database, write) =>
  Promise.resolve(JSON.stringify(withKillPoints(writeToDatabase)(database, [write])));
// No monitor is set, so the query script is never started.
const research = openResearchTools(engine, new URL("query.js", import.meta.url));
const commands = openCommands(engine, research, databaseWriter, { targets: [], secret: null });

const { reader } = engine.views.full;
const items = select(reader, "approvals");
if (command !== "verdict") {
  // Also die inside the transaction that records the batch, before and after its entry is inserted.
  const { run } = engine.journal.sql;
  engine.journal.sql.run = (sql, ...params) =>
    /INTO entries/.test(sql) && lastLink(engine.journal.sql) === undefined
      ? withKillPoints(run)(sql, ...params)
      : run(sql, ...params);
}

killPointsLeft = Number(moment);
if (command === "triage") {
  const ids = select(reader, "flags").map(({ id }) => id);
  await triage(commands, "ana", TriageBody.parse({ kind: "flags", action: "resolve", ids }));
} else if (command === "batch") {
  await decideBatch(commands, "ana", BatchBody.parse({ verdict: "approve", items }));
} else {
  for (const request of items) await approveRequest(commands, "ana", request);
}
process.exit(0);
