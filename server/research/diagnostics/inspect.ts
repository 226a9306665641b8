import { basename } from "node:path";
import type { Diagnosis } from "@/lib/diagnostics/model";
import { resultsOf } from "@/lib/diagnostics/results";
import { causeOf } from "@/server/platform/errors";
import { authenticityOf } from "./authenticity";
import { driftOf, REINDEX } from "./drift";
import type { Inspection, InspectedFolder } from "./inspection";
import { type Inventory, inventoryOf } from "./inventory";
import { survey } from "./survey";

function unreadable(error: unknown): Inventory {
  return { messages: null, integrity: { faults: [causeOf(error)], orphans: [] } };
}

async function inspectFolder(place: InspectedFolder, inspection: Inspection): Promise<Diagnosis[]> {
  const { scratch, thorough } = inspection;
  const { none } = resultsOf("integrity", place.agent);
  const findings: Diagnosis[] = [];
  let rows: Inventory["messages"] = null;
  for (const file of place.databases) {
    const { messages, integrity } = await inventoryOf(file, scratch, thorough).catch(unreadable);
    rows ??= messages;
    if (!integrity) continue;
    const name = basename(file);
    findings.push(
      none(`Integrity of ${name}`, integrity.faults, {
        severity: "fail",
        found: "faults",
        remedy:
          "Stop the agent, keep a copy of the file, and restore it from a backup or rebuild it.",
      }),
    );
    if (integrity.faults.length > 0) continue;
    findings.push(
      none(`Orphans in ${name}`, integrity.orphans, {
        severity: "warn",
        found: "rows whose parent is missing",
        remedy: REINDEX,
      }),
    );
  }
  const files = survey(place, rows, inspection);
  const authenticity = thorough && place.folder !== null ? authenticityOf(place.agent, files) : [];
  return [...driftOf(place, rows, files), ...findings, ...authenticity];
}

/**
 * Runs the checks of levels 2 and 1. They read every file, so a server runs them in another
 * process.
 */
export async function inspect(inspection: Inspection): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const place of inspection.places) {
    const own = await inspectFolder(place, inspection).catch((error: unknown) => [
      resultsOf("drift", place.agent).none("Readable folder", [causeOf(error)], {
        severity: "fail",
        found: "errors while reading it",
        remedy: "Mend its permissions.",
      }),
    ]);
    findings.push(...own);
  }
  return findings;
}
