import { join } from "node:path";
import { namesWithAliases } from "@/lib/agents/names";
import { isLocal } from "@/lib/agents/place";
import { groupsOf } from "@/lib/data/groups";
import {
  type Diagnosis,
  type DiagnosticReport,
  RESULTS,
  type Scope,
  Subsystem,
} from "@/lib/diagnostics/model";
import { resultsOf } from "@/lib/diagnostics/results";
import { isoTime } from "@/lib/time/moment";
import { aliasesIn } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import type { View } from "@/server/queries/engine";
import type { Reader } from "@/server/queries/reader";
import { livenessOf } from "@/server/queries/subsystem-checks";
import type { InspectedFolder } from "./inspection";

function foldersIn(reader: Reader): { local: InspectedFolder[]; remote: string[] } {
  const where = "WHERE type IN ('database', 'files') ORDER BY agent, path";
  const sources = select(reader, "sources", where).flatMap(({ agent, type, origins }) =>
    agent === null ? [] : origins.map((origin) => ({ agent, type, ...origin })),
  );
  const groups = groupsOf(sources, ({ agent, folder }) => JSON.stringify([agent, folder]));
  const namesOf = namesWithAliases(aliasesIn(reader));
  return {
    remote: groups.flatMap(([{ agent, folder }]) => (isLocal(folder) ? [] : agent)),
    local: groups
      .filter(([{ folder }]) => isLocal(folder))
      .map((own) => ({
        agent: own[0].agent,
        names: namesOf(own[0].agent),
        folder: own.find(({ type }) => type === "files")?.folder ?? null,
        databases: own.flatMap(({ type, folder, path }) =>
          type === "database" ? join(folder, path) : [],
        ),
      })),
  };
}

/**
 * Levels 5 to 3 query the index. For levels 2 and 1, `inspect` also reads the agents' own files.
 */
export async function diagnose(
  { reader, ask, channel }: Omit<View, "askJson">,
  { level, subsystem }: Scope,
  inspect: (job: { places: InspectedFolder[]; thorough: boolean }) => Promise<Diagnosis[]>,
  /** What only a running server can check. */
  setup: () => Promise<Diagnosis[]> = () => Promise.resolve([]),
): Promise<DiagnosticReport> {
  const now = Date.now();
  const { agents, counts } = (await channel.snapshot()).summary;
  const subsystems = level === 5 ? [] : level === 4 ? [subsystem] : Subsystem.options;
  const findings = [...livenessOf(agents), ...(await ask("subsystemChecks", subsystems, now))];
  if (!subsystems.includes("sources")) {
    // Always check that sources are readable, since the counts are wrong if one is not.
    findings.push(...(await ask("subsystemChecks", ["sources"], now)).slice(0, 1));
  }
  if (level <= 3) findings.push(...(await setup()));
  if (level <= 2) {
    const { local, remote } = foldersIn(reader);
    findings.push(...(await inspect({ places: local, thorough: level === 1 })));
    for (const agent of remote) {
      const why = "Its folder is on another machine.";
      findings.push(
        resultsOf("drift", agent).noData("Drift", why, "Run compositor diagnose there."),
      );
    }
  }
  return {
    level,
    subsystem: level === 4 ? subsystem : null,
    at: isoTime(now),
    ok: findings.every(({ result }) => result !== "fail"),
    counts,
    findings: findings.sort((a, b) => RESULTS.indexOf(a.result) - RESULTS.indexOf(b.result)),
  };
}
