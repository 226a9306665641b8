import { canonicalName } from "@/lib/agents/names";
import { groupsOf } from "@/lib/data/groups";
import { intervalsOf } from "@/lib/incidents/detect";
import type { IncidentNote, NotedIncident } from "@/lib/incidents/model";
import type { SpannedIncident } from "@/lib/model/kinds/incidents";
import { roundedDollars } from "@/lib/runs/combine";
import { isoTime } from "@/lib/time/moment";
import { factsAt, factsOfType } from "@/server/index/facts";
import { INCIDENTS } from "@/server/index/group-key";
import { idOf } from "@/server/index/id";
import { sizeOf } from "@/server/index/rollups";
import type { Sql } from "@/server/platform/sql";
import { type Derivation, perIndex } from "./derivation";
import { type AgentFinding, type Detector, DETECTORS, RUNS_DETECTOR } from "./incident-findings";

/**
 * Once any kind that is read has more than `records` records, each detector rests `times` as long
 * as it took, up to `mostMs`, so that it delays few commits.
 */
const REST = { records: 1000, times: 200, mostMs: 10_000 };
const KINDS_READ = [...new Set(DETECTORS.flatMap(({ reads }) => reads))];
const CRITICAL = ["failed-runs", "cost-jump"];

const memoryOf = perIndex(() => ({
  results: new Map<Detector, { version: string; restsUntil: number; findings: AgentFinding[] }>(),
  /** The inputs of the stored incidents as JSON. While they stay the same, nothing is written. */
  basis: "",
}));

/** Returns a text that changes whenever the detector needs to run again. */
function versionOf(sql: Sql, { reads, everyMs = Infinity }: Detector, now: number): string {
  const changes = sql.value<number>(
    "SELECT total(seq) FROM versions WHERE kind IN (SELECT value FROM json_each(?))",
    JSON.stringify(reads),
  );
  return [changes, Math.floor(now / everyMs)].join();
}

function runDetectors(sql: Sql, now: number): AgentFinding[] {
  const { results } = memoryOf(sql);
  return DETECTORS.flatMap((detector) => {
    const known = results.get(detector);
    const version = versionOf(sql, detector, now);
    const began = performance.now();
    if (known && (known.version === version || began < known.restsUntil)) return known.findings;
    const findings = detector.find(sql, now);
    const restMs = Math.min(REST.times * (performance.now() - began), REST.mostMs);
    const rests = KINDS_READ.some((kind) => sizeOf(sql, kind) > REST.records);
    results.set(detector, { version, findings, restsUntil: rests ? began + restMs : 0 });
    return findings;
  });
}

/** Ends every detector's rest, so that the next derivation runs those whose inputs have changed. */
export function wakeDetectors(sql: Sql): void {
  for (const result of memoryOf(sql).results.values()) result.restsUntil = 0;
}

function incidentOf(
  sql: Sql,
  { id, type, title, agents, at, lastAt }: NotedIncident,
): SpannedIncident {
  const { cost = null, costUsd = null } =
    sql.get<Pick<SpannedIncident, "cost" | "costUsd">>(
      `SELECT sum(cost) cost, sum(costUsd) costUsd FROM runs WHERE at BETWEEN :at AND :lastAt AND +started
       AND (:agents = '[]' OR +agent IN (SELECT value FROM json_each(:agents)))`,
      { at, lastAt, agents: JSON.stringify(agents) },
    ) ?? {};
  return {
    kind: "incidents",
    id,
    type,
    description: title,
    agents,
    at,
    lastAt,
    endedAt: lastAt,
    agent: agents.length === 1 ? (agents[0] ?? null) : null,
    severity: CRITICAL.includes(type) ? "critical" : "warning",
    cost,
    costUsd: costUsd && roundedDollars(costUsd),
    detected: false,
    count: 0,
    causes: [],
    firstCause: null,
    recursEveryMs: null,
    acknowledgedBy: null,
    notes: [],
    tool: null,
    recurrence: null,
    graduatedTo: null,
    dateOnly: false,
    tier: "private",
    origins: [],
    facets: [],
    caveats: [],
  };
}

/** Returns null for an incident that an operator opened with an end that is still in the future. */
function endOf({ type, lastAt }: NotedIncident, now: number): string | null {
  return type === "manual" && now < Date.parse(lastAt) ? null : lastAt;
}

function detectedIncidents(sql: Sql, findings: AgentFinding[], now: number): SpannedIncident[] {
  return groupsOf(findings, ({ type, agent }) => `${type} ${agent}`).flatMap((alike) => {
    const intervals = intervalsOf(alike.map(({ start }) => start));
    return alike.map(
      ({ type, agent, title, start, last, openUntil, count, causes, firstCause }, place) => {
        const at = isoTime(start);
        const lastAt = isoTime(last);
        return {
          ...incidentOf(sql, {
            id: idOf("incidents", type, agent, at),
            type,
            title,
            agents: [agent],
            at,
            lastAt,
          }),
          detected: true,
          count,
          causes,
          firstCause,
          recursEveryMs: intervals[place] ?? null,
          endedAt: now < openUntil ? null : lastAt,
        };
      },
    );
  });
}

/** Derives the incidents that are detected, and those that operators have opened or written on. */
export function deriveIncidents({ sql, aliases, replace, filled }: Derivation, now: number): void {
  if (!filled) return;
  const memory = memoryOf(sql);
  const findings = runDetectors(sql, now);
  const notes: IncidentNote[] = factsOfType("incident-note", factsAt(sql, INCIDENTS))
    .sort((a, b) => a.fact.seq - b.fact.seq)
    .map(({ fact }) => fact.note);
  const basis = JSON.stringify([
    findings,
    findings.map(({ openUntil }) => now < openUntil),
    notes.map(({ incident }) => endOf(incident, now)),
    // Every incident's cost is a sum over runs, which can change while the findings stay the same.
    memory.results.get(RUNS_DETECTOR)?.version,
    [...aliases],
  ]);
  if (basis === memory.basis) return;
  memory.basis = basis;

  const entries = detectedIncidents(sql, findings, now).map((record) => ({
    record,
    otherIds: [record.id],
  }));
  for (const { incident, change, note, by, at } of notes) {
    const agents = incident.agents.map((name) => canonicalName(name, aliases));
    // Records that arrive late can move an incident's start, and so change its id.
    const isSame = (record: SpannedIncident): boolean =>
      record.detected &&
      record.type === incident.type &&
      record.agent === agents[0] &&
      record.at <= incident.lastAt &&
      incident.at <= record.lastAt;
    let entry =
      entries.find(({ otherIds }) => otherIds.includes(incident.id)) ??
      entries.find(({ record }) => isSame(record));
    if (!entry) {
      const caveats =
        change === "open"
          ? []
          : ["Today's records no longer show this incident. It is kept for its notes."];
      const endedAt = endOf(incident, now);
      const record = { ...incidentOf(sql, { ...incident, agents }), endedAt, caveats };
      entry = { record, otherIds: [] };
      entries.push(entry);
    }
    entry.otherIds.push(incident.id);
    if (change !== "note") entry.record.acknowledgedBy ??= by;
    if (note !== null) entry.record.notes.push({ by, at, text: note });
  }
  replace("incidents", INCIDENTS, entries);
}
