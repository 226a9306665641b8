import type { Diagnosis } from "@/lib/diagnostics/model";
import { type DiagnosticResults, resultsOf } from "@/lib/diagnostics/results";
import type { InspectedFolder } from "./inspection";
import type { Inventory } from "./inventory";
import type { Survey } from "./survey";

export const REINDEX = "Have the agent rebuild its database from its files.";

type Rows = Inventory["messages"];

/** Where an agent's files, rows, manifests and mesh-state disagree. */
export function driftOf(
  { agent, folder }: InspectedFolder,
  rows: Rows,
  files: Survey,
): Diagnosis[] {
  const results = resultsOf("drift", agent);
  if (folder === null)
    return [results.noData("Drift", "Only its database is watched.", "Give its whole folder.")];
  return [
    ...rowChecks(results, rows, files),
    ...manifestChecks(results, files),
    meshStateCheck(results, rows, files),
  ];
}

function rowChecks(
  { none, noData }: DiagnosticResults,
  rows: Rows,
  { present, messages }: Survey,
): Diagnosis[] {
  if (rows === null) {
    const why = "It has no readable table of messages to compare its files with.";
    return [noData("Files and database", why, "If it keeps a database, put it in its folder.")];
  }
  const indexed = new Set(rows.map(({ path }) => path));
  const withoutRow = messages.filter((path) => !indexed.has(path));
  const withoutFile = [...indexed].filter((path) => !present.has(path));
  return [
    none("Files without rows", withoutRow, {
      severity: "warn",
      found: "message files without a row",
      remedy: `An agent sees only messages that have a row. ${REINDEX}`,
    }),
    none("Rows without files", withoutFile, {
      severity: "warn",
      found: "rows without a file",
      remedy: "Restore the files from version control, or a rebuild will lose these messages.",
    }),
  ];
}

function manifestChecks({ none, noData }: DiagnosticResults, files: Survey): Diagnosis[] {
  const { present, messages, manifests } = files;
  if (manifests.size === 0) {
    const why = "No session's manifest lists its messages.";
    return [noData("Manifests", why, "Have the agent generate its manifests.")];
  }
  const sessionOf = (path: string): string => path.split("/")[0] ?? "";
  const listed = [...manifests.values()].flatMap((paths) => [...paths]);
  const missing = listed.filter((path) => !present.has(path));
  const unlisted = messages.filter((path) => manifests.get(sessionOf(path))?.has(path) === false);
  return [
    none("Listed files", missing, {
      severity: "warn",
      found: "missing files that a manifest lists",
      remedy: "Restore the files, or have the agent generate its manifests again.",
    }),
    none("Unlisted files", unlisted, {
      severity: "warn",
      found: "messages that their manifest leaves out",
      remedy: "Have the agent generate its manifests again.",
    }),
  ];
}

function meshStateCheck({ none, noData }: DiagnosticResults, rows: Rows, files: Survey): Diagnosis {
  const figures = [
    ["total_messages", rows?.length],
    ["unprocessed", rows?.filter(({ processed }) => processed === false).length],
  ] as const;
  const compared = figures.flatMap(([name, actual]) => {
    const stated = files.state?.number(`transport.${name}`) ?? null;
    return stated === null || actual === undefined ? [] : { name, stated, actual };
  });
  if (compared.length === 0) {
    const why = "It has no mesh-state and database with figures to compare.";
    return noData("Mesh-state", why, "Have the agent export its mesh-state.");
  }
  const differences = compared
    .filter(({ stated, actual }) => stated !== actual)
    .map(({ name, stated, actual }) => `${name} is ${stated}, against ${actual}`);
  return none("Mesh-state", differences, {
    severity: "warn",
    found: "figures in its mesh-state that differ from its database",
    remedy:
      "A busy agent is a cycle behind. If it lasts, have the agent export its mesh-state again.",
  });
}
