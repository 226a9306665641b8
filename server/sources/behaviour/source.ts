import { type Aliases, canonicalName } from "@/lib/agents/names";
import {
  CATEGORIES,
  episodesOf,
  isUnjudged,
  outcomeIn,
  type PlacedEvent,
} from "@/lib/behaviour/episodes";
import type { BehaviourEvent } from "@/lib/model/kinds/episodes";
import { timeFields } from "@/lib/time/moment";
import type { Fields } from "@/server/platform/fields";
import type { Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { jsonLinesReader, needed, skippedInWords } from "@/server/sources/json-lines";
import { type FileReading, followNamedFile } from "@/server/sources/named-file";
import { keyOf, recordFact } from "@/server/sources/values/draft";

export function eventsRoot(file: string): string {
  return `events:${file}`;
}

/** Normalises Unicode and white space, since events are matched by comparing their text. */
function plain(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

function words(value: unknown): string {
  return typeof value === "string" ? plain(value) : JSON.stringify(value);
}

/** Schema 2 has the result in `payload`, and older events in `result`. */
const RESULT_FIELDS = [
  "payload.outcome",
  "payload.result_class",
  "payload.exit_state",
  "result.status",
  "result.outcome",
  "result.success",
  "result",
];

/** Returns the first result that names a known outcome, or else the first result that is given. */
function resultOf(fields: Fields): string | null {
  const given = RESULT_FIELDS.flatMap((name) => {
    const value = fields.raw(name);
    if (value === null) return [];
    const isExitCode = name === "payload.exit_state" && /^-?\d+$/.test(words(value));
    return isExitCode ? `exit ${words(value)}` : words(value);
  });
  // A validator that passes names the kind of its evidence as its result, and has this class.
  if (fields.raw("payload.progress_class") === "VALIDATION_EVIDENCE") given.push("validated");
  return given.find((result) => outcomeIn(result) !== null) ?? given[0] ?? null;
}

function eventOf(fields: Fields): PlacedEvent {
  const required = (name: string): string => needed(fields, fields.text(name), name);
  const category = required("category").toLowerCase();
  if (!CATEGORIES.includes(category)) {
    throw new Error(`its category ${JSON.stringify(category.slice(0, 40))} is not known`);
  }
  const loose = (name: string): string | null =>
    fields.raw(name) === null ? null : words(fields.raw(name));
  const refs = (name: string): string[] => fields.list(name).map(words).filter(Boolean);
  // Beside `evidence_refs`, the payload's reference is a digest of the claim, and not evidence.
  const cited = refs("evidence_refs");
  return {
    key: plain(required("event_id")),
    at: new Date(needed(fields, fields.moment("timestamp"), "timestamp")).toISOString(),
    task: plain(required("task_id")),
    agent: canonicalName(plain(required("agent_id")), new Map()),
    session: fields.text("session_id"),
    parent: fields.text("parent_event"),
    category,
    type: fields.text("event_type")?.toLowerCase() ?? null,
    subject: loose("subject") ?? loose("payload.action_fingerprint"),
    tool: loose("payload.tool_type"),
    result: resultOf(fields),
    evidence: [...new Set(cited.length > 0 ? cited : refs("payload.evidence_reference"))],
    invalidates: refs("invalidates"),
    uncertainty: loose("uncertainty"),
  };
}

function unjudgedInWords(events: BehaviourEvent[]): string {
  const some = events
    .slice(0, 3)
    .map(({ key, result }) => `${key.slice(0, 80)} (${result?.slice(0, 40) ?? "none given"})`);
  const more = events.length > some.length ? ", and more" : "";
  const count = events.length === 1 ? "1 result counts" : `${events.length} results count`;
  return `${count} as neither success nor failure, for want of an outcome that is understood: ${some.join(", ")}${more}.`;
}

/** Follows a file of DigitalPsychology events. */
export function followEvents(file: string, source: string, context: SourceContext): RunningSource {
  const aliases = context.aliases ?? ((): Aliases => new Map());
  const readOn = jsonLinesReader(file, context.timezone, {
    start: () => new Map<string, PlacedEvent>(),
    take(events, fields) {
      const event = eventOf(fields);
      const key = keyOf(event.task, event.key);
      if (events.has(key)) throw new Error("its event_id was used before in its task");
      events.set(key, event);
    },
  });

  /** Rebuilds every episode, since a new event can contradict an event of any other task. */
  function read(part: Part): FileReading {
    const { state: events, skipped } = readOn();
    const facts = episodesOf([...events.values()], aliases()).map((episode) =>
      recordFact(keyOf(part.root, episode.task, episode.events[0]?.key ?? null), {
        kind: "episodes",
        ...timeFields(episode.events.at(-1)?.at ?? null),
        facets: [],
        caveats: episode.events.some(isUnjudged)
          ? [unjudgedInWords(episode.events.filter(isUnjudged))]
          : [],
        source,
        ...episode,
      }),
    );
    const unjudged = [...events.values()].filter(isUnjudged);
    const notes = [
      ...(skipped.length > 0 ? [skippedInWords({ skipped })] : []),
      ...(unjudged.length > 0 ? [unjudgedInWords(unjudged)] : []),
    ];
    return { facts, isWhole: true, note: notes.length > 0 ? notes.join(" ") : null };
  }
  const settings = (): string => JSON.stringify([source, ...aliases()]);
  return followNamedFile(eventsRoot(file), file, read, settings, context);
}
