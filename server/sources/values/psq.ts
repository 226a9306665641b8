import { PSQ_DIMENSIONS, PSQ_TOP } from "@/lib/companions/psq";
import type { PsqProfile } from "@/lib/model/kinds/psq-scores";
import { timeFields } from "@/lib/time/moment";
import { type Fields, fieldsOf, isObject } from "@/server/platform/fields";
import type { Envelope, Fact } from "@/server/sources/batch";
import { keyOf, timedFact } from "./draft";

const DIMENSIONS = ["dimensions", "scores.dimensions", "notable_dimensions"];
const LIMITATIONS = ["limitations", "limitations_disclosure.limitations", "limitations_disclosure"];
const MOST_IN_A_MESSAGE = 200;

/**
 * Dimensions come either as a list of objects with a `dimension`, or as an object keyed by name.
 */
function readDimensions(fields: Fields): PsqProfile["dimensions"] {
  const listed = fields.raw(...DIMENSIONS);
  const entries = isObject(listed)
    ? Object.entries(listed)
    : fields.list(...DIMENSIONS).map((each) => [fields.of(each).text("dimension"), each] as const);
  return entries.flatMap(([name, entry]) => {
    const dimension = name?.toLowerCase().replace(/[\s-]+/g, "_") ?? "";
    if (!PSQ_DIMENSIONS.includes(dimension)) return [];
    const own = fields.of(entry);
    const score = own.number("score");
    const rest = {
      rawScore: own.number("raw_score"),
      confidence: own.fraction("confidence"),
      meetsThreshold: own.flag("meets_threshold"),
    };
    fields.caveats.push(...own.caveats.map((caveat) => `${dimension}: ${caveat}`));
    if (score === null) return [];
    if (score >= 0 && score <= PSQ_TOP) return { dimension, score, ...rest };
    fields.caveats.push(`${dimension} has the score ${score}, which is not from 0 to ${PSQ_TOP}`);
    return [];
  });
}

function readLimitations(fields: Fields): PsqProfile["limitations"] {
  return fields.list(...LIMITATIONS).flatMap((each) => {
    const own = fields.of(isObject(each) ? each : { description: each });
    const description = own.text("description", "limitation", "text");
    return description === null ? [] : { severity: own.text("severity"), description };
  });
}

/** A scorer's answer, of version 2 or 3. Null unless it scores one of the ten dimensions. */
export function readProfile(fields: Fields): PsqProfile | null {
  const dimensions = readDimensions(fields);
  if (dimensions.length === 0) return null;
  const stated = fields.raw("scores.psq_composite", "psq_composite");
  const composite = fields.of(isObject(stated) ? stated : { value: stated });
  const profile = {
    composite: composite.number("value"),
    scale: composite.text("scale"),
    status: composite.text("status") ?? fields.text("composite_status"),
    usable: composite.flag("usable"),
    dimensions,
    limitations: readLimitations(fields),
  };
  fields.caveats.push(...composite.caveats.map((caveat) => `psq_composite: ${caveat}`));
  return profile;
}

function profilesIn(value: unknown): { fields: Fields; profile: PsqProfile }[] {
  if (typeof value !== "object" || value === null) return [];
  if (!("dimensions" in value || "scores" in value || "notable_dimensions" in value)) {
    return Object.values(value).flatMap(profilesIn);
  }
  const fields = fieldsOf(value, "utc");
  const profile = readProfile(fields);
  return profile ? [{ fields, profile }] : Object.values(value).flatMap(profilesIn);
}

/**
 * Finds the PSQ profiles anywhere in a message. Copies of a message give the same keys, and merge.
 */
export function psqFacts(message: unknown, envelope: Envelope): Fact[] {
  const { session, filename, at, turn, subject, fromAsWritten: agent } = envelope;
  const found = profilesIn(message);
  if (found.length === 0) return [];
  const time = { at, written: at && (fieldsOf(message, "utc").text("timestamp") ?? at) };
  const unread =
    found.length > MOST_IN_A_MESSAGE
      ? [`Only the first ${MOST_IN_A_MESSAGE} of its message's ${found.length} profiles were read.`]
      : [];
  return found.slice(0, MOST_IN_A_MESSAGE).map(({ fields, profile }, place) =>
    timedFact((when) => keyOf(session, when, turn, subject, place), time, {
      kind: "psq-scores",
      agent,
      ...timeFields(at),
      facets: [],
      label: fields.text("description", "id", "test_text", "text") ?? subject ?? filename,
      caveats: [...fields.caveats, ...unread],
      session,
      filename,
      ...profile,
    }),
  );
}
