import { Refusal } from "@/lib/errors/refusal";
import { commonTextOf, repeatKeyOf } from "@/lib/incidents/causes";
import { type IncidentTimeline, TimelineSort } from "@/lib/incidents/model";
import { MAX_LIMIT, parseListQuery } from "@/lib/list/query";
import { kindInfoOf, titleOf } from "@/lib/model/catalogue";
import { agentNamed, watchedAs } from "@/lib/model/kinds/agents";
import { hasSpan, type SpannedIncident } from "@/lib/model/kinds/incidents";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { counted, formatNumber, withActor } from "@/lib/text/words";
import { inZone } from "@/lib/time/days";
import { isoTime, MINUTE } from "@/lib/time/moment";
import { timezoneOf } from "@/server/index/file";
import { select } from "@/server/index/select";
import { agentsOfCommand, INTERVENING } from "./audited-commands";
import { listRecords } from "./list";
import type { Reader } from "./reader";
import { recordOr404 } from "./record";
import { stepFor } from "./series";

const MARGIN_MS = 30 * MINUTE;
const MOST_OF_A_KIND = 5000;
/** An event is folded into a repeat among this many of the latest entries, since errors alternate. */
const LOOK_BACK = 4;
const COMMANDS = [...INTERVENING, "run.instructed"];

interface TimelineEvent {
  sort: TimelineSort;
  text: string;
  at: string;
  record: MeshRecord;
}

export function spannedIncident(reader: Reader, id: string): SpannedIncident {
  const incident = recordOr404(reader, "incidents", id);
  if (hasSpan(incident)) return incident;
  throw new Refusal(
    409,
    "An agent's own incident has no span. Open one by hand for the time around it.",
  );
}

function eventOf(record: MeshRecord): TimelineEvent {
  const event = { at: record.at ?? "", record, text: titleOf(record) };
  if (record.kind === "runs")
    return record.failed
      ? { ...event, sort: "failed run", text: record.error ?? event.text }
      : { ...event, sort: "run" };
  if (record.kind === "audit")
    return { ...event, sort: "command", text: withActor(event.text, record.actor) };
  const isHalt = record.kind === "messages" && record.type === "halt";
  return { ...event, sort: isHalt ? "halt" : "message" };
}

/** Joins the repeats among events, which are in order of time, into one entry each. */
function folded(events: TimelineEvent[]): IncidentTimeline["entries"] {
  const groups: { key: string; events: [TimelineEvent, ...TimelineEvent[]] }[] = [];
  for (const event of events) {
    const { sort, text, record } = event;
    // What an operator did is never folded, and nothing is folded across it.
    const key =
      sort === "command"
        ? record.id
        : [sort, record.agent, sort === "run" ? "" : repeatKeyOf(text)].join();
    const recent = groups.slice(-LOOK_BACK);
    const since = recent.slice(
      recent.findLastIndex((each) => each.events[0].sort === "command") + 1,
    );
    const repeated = (sort === "run" ? since.slice(-1) : since).find((each) => each.key === key);
    if (repeated) repeated.events.push(event);
    else groups.push({ key, events: [event] });
  }
  return groups.map(({ events: [first, ...others] }) => ({
    sort: first.sort,
    agent: first.record.agent,
    at: first.at,
    lastAt: others.at(-1)?.at ?? first.at,
    text:
      first.sort === "run" && others.some(({ text }) => text !== first.text)
        ? "Runs that did not fail"
        : commonTextOf([first.text, ...others.map(({ text }) => text)]),
    count: others.length + 1,
    record: { kind: first.record.kind, id: first.record.id },
  }));
}

export function incidentTimeline(reader: Reader, id: string, now: number): IncidentTimeline {
  const { at, endedAt, agents } = spannedIncident(reader, id);
  const from = Date.parse(at) - MARGIN_MS;
  const below = endedAt === null ? now + 1 : Date.parse(endedAt) + MARGIN_MS;
  const zone = timezoneOf(reader);
  const omissions: string[] = [];

  function recordsOf(kind: Kind, column: string, values: string[]): MeshRecord[] {
    const params = new URLSearchParams({
      since: inZone(isoTime(from), zone),
      before: inZone(isoTime(below), zone),
      sort: "at",
      limit: String(MAX_LIMIT),
    });
    for (const value of values) params.append(column, value);
    const query = parseListQuery(kind, params);
    let page = listRecords(reader, query);
    const records = [...page.items];
    while (page.nextCursor !== null && records.length < MOST_OF_A_KIND) {
      page = listRecords(reader, { ...query, cursor: page.nextCursor });
      records.push(...page.items);
    }
    const nouns = kindInfoOf(kind).noun;
    const timed = records.filter(({ dateOnly }) => !dateOnly);
    if (page.nextCursor !== null)
      omissions.push(
        `Only the first ${formatNumber(records.length)} of ${counted(page.total, ...nouns)} are shown.`,
      );
    if (timed.length < records.length)
      omissions.push(
        `It leaves out ${counted(records.length - timed.length, ...nouns)} with a date and no time.`,
      );
    return timed;
  }

  const known = select(reader, "agents");
  const own = agents.flatMap((agent) => [agent, watchedAs(known, agent)?.id]);
  function concernsThem(command: MeshRecord): boolean {
    if (command.kind !== "audit") return false;
    const named = agentsOfCommand(command).map((name) => agentNamed(known, name)?.id ?? name);
    return agents.length === 0 || named.length === 0 || named.some((name) => own.includes(name));
  }

  const events = [
    ...recordsOf("runs", "agent", agents),
    ...recordsOf("messages", "agent", agents),
    ...recordsOf("audit", "action", COMMANDS).filter(concernsThem),
  ]
    .map(eventOf)
    .sort((a, b) => a.at.localeCompare(b.at));

  const stepMs = stepFor(below - from, MINUTE);
  const first = Math.floor(from / stepMs);
  const buckets = Array.from({ length: Math.ceil(below / stepMs) - first }, (_, place) => {
    const start = isoTime((first + place) * stepMs);
    const end = isoTime((first + place + 1) * stepMs);
    const within = events.filter((event) => event.at >= start && event.at < end);
    return {
      at: start,
      counts: TimelineSort.options.map((each) => within.filter(({ sort }) => sort === each).length),
    };
  });
  return { entries: folded(events), stepMs, buckets, omissions };
}
