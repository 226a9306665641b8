import { CATEGORIES, episodesOf, type PlacedEvent } from "@/lib/behaviour/episodes";
import { timeFields } from "@/lib/moment";
import { canonicalName } from "@/lib/names";
import type { Fact, Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { needed, readJsonLines, skippedInWords } from "@/server/sources/json-lines";
import { followNamedFile } from "@/server/sources/named-file";
import { skippedFact } from "@/server/sources/notices";
import { keyOf, recordFact } from "@/server/sources/values/draft";
import { type Fields, isObject } from "@/server/sources/values/fields";

export function eventsRoot(file: string): string {
  return `events:${file}`;
}

/** Events are matched by their words, so one word must have one spelling. */
function plain(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

function eventOf(fields: Fields): PlacedEvent {
  const required = (name: string): string => needed(fields, fields.text(name), name);
  const category = required("category").toLowerCase();
  if (!CATEGORIES.includes(category)) {
    throw new Error(`its category ${JSON.stringify(category.slice(0, 40))} is not known`);
  }
  const words = (value: unknown): string =>
    typeof value === "string" ? plain(value) : JSON.stringify(value);
  const loose = (name: string): string | null =>
    fields.raw(name) === null ? null : words(fields.raw(name));
  const refs = (name: string): string[] => fields.list(name).map(words).filter(Boolean);
  return {
    key: plain(required("event_id")),
    at: new Date(needed(fields, fields.moment("timestamp"), "timestamp")).toISOString(),
    task: plain(required("task_id")),
    agent: canonicalName(plain(required("agent_id")), new Map()),
    session: fields.text("session_id"),
    parent: fields.text("parent_event"),
    category,
    type: fields.text("event_type")?.toLowerCase() ?? null,
    subject: loose("subject"),
    result:
      (isObject(fields.raw("result"))
        ? fields.text("result.status", "result.outcome", "result.success")
        : null) ?? loose("result"),
    evidence: refs("evidence_refs"),
    invalidates: refs("invalidates"),
    uncertainty: loose("uncertainty"),
  };
}

/** Follows a file of DigitalPsychology events. */
export function followEvents(file: string, context: SourceContext): RunningSource {
  function read(part: Part): Fact[] {
    const events = new Map<string, PlacedEvent>();
    const skipped = readJsonLines(file, context.timezone, (fields) => {
      const event = eventOf(fields);
      const key = keyOf(event.task, event.key);
      if (events.has(key)) throw new Error("its event_id was used before in its task");
      events.set(key, event);
    });
    const facts = episodesOf([...events.values()]).map((episode) =>
      recordFact(keyOf(part.root, episode.task, episode.events[0]?.key ?? null), {
        kind: "episodes",
        ...timeFields(episode.events.at(-1)?.at ?? null),
        facets: [],
        caveats: [],
        source: part.path,
        ...episode,
      }),
    );
    return skipped.length > 0 ? [...facts, skippedFact(part, skippedInWords({ skipped }))] : facts;
  }
  return followNamedFile(eventsRoot(file), file, read, context);
}
