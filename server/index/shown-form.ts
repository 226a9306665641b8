import type { Json } from "@/lib/model/base";
import type { MeshRecord } from "@/lib/model/record";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { MASKED_CAVEAT } from "@/lib/text/mask";
import { isObject } from "@/server/platform/fields";
import { maskJson, maskSecrets } from "@/server/platform/secrets/mask";
import { stored } from "@/server/platform/sql";

const MOST_ITEMS = 100;

function fieldsNamed(names: string): Set<string> {
  return new Set(names.split(/\s+/));
}

const NAMES = fieldsNamed(`agent from to fromAsWritten toAsWritten type urgency taskState turn
  severity category host version facets`);
const PROSE = fieldsNamed(`text evidence basis note value description purpose summary artifacts
  epistemicFlags outcomeDetail lesson reason context prompt error detail message adversarialReason
  condition overview directives open hidden blind unknown limitations`);
/** The lists that are cut to `MOST_ITEMS`, since an agent can make them any length. */
const LISTS = fieldsNamed(`to toAsWritten inResponseTo participants awaiting aliases facets caveats
  skills capabilities faults`);
/**
 * Fields that are never masked. Delivering a verdict needs them exact, or they are times and ids.
 */
const UNMASKED = /^(kind|tier|session|filenames?|cid|repeats|at|\w+At|\w+Id)$/;

/** A record and its body as every reader gets them. */
export interface Shown {
  record: MeshRecord;
  body: Json;
}

/** The most characters that a field may show. */
function limitOf(kind: MeshRecord["kind"], field: string): number {
  // An audit event must stay as it was hashed.
  if (kind === "audit" && field === "event") return Infinity;
  if (NAMES.has(field)) return LONGEST.name;
  // An agent's record is in every live summary, so even its prose gets the short limit.
  return PROSE.has(field) && kind !== "agents" ? LONGEST.prose : LONGEST.line;
}

function isShownAsItIs(kind: MeshRecord["kind"], field: string, value: unknown): boolean {
  if (typeof value === "string") {
    const fits = value.length <= LONGEST.name || value.length <= limitOf(kind, field);
    return fits && (UNMASKED.test(field) || maskSecrets(value) === value);
  }
  if (Array.isArray(value))
    return value.length <= MOST_ITEMS && value.every((item) => isShownAsItIs(kind, field, item));
  if (!isObject(value)) return true;
  for (const name in value) {
    const isKept = field === "" && (name === "id" || name === "origins");
    if (!isKept && !isShownAsItIs(kind, name, value[name])) return false;
  }
  return true;
}

/**
 * A quick check that there is nothing to mask or cut. False means only that there may be something.
 */
export function needsNoMaskOrCut(kind: MeshRecord["kind"], fields: object): boolean {
  return isShownAsItIs(kind, "", fields);
}

/**
 * Masks a record's secrets and, unless the whole is asked for, cuts its long fields, with a caveat
 * for each. Returns null if there is nothing to mask or cut, as for nearly every record.
 */
export function shownForm(original: Shown, { whole = false } = {}): Shown | null {
  const body = JSON.stringify(original.body);
  const maskedBody = maskJson(body);
  if (maskedBody === body && needsNoMaskOrCut(original.record.kind, original.record)) return null;

  const { id, origins, ...fields } = original.record;
  const caveats = new Set<string>();

  function noteCut(field: string, size: number, limit: number, unit: string): void {
    const [all, kept] = [size, limit].map((count) => count.toLocaleString("en"));
    caveats.add(`The field "${field}" is cut to ${kept ?? ""} of its ${all ?? ""} ${unit}.`);
  }

  function showText(field: string, text: string): string {
    const masked = UNMASKED.test(field) ? text : maskSecrets(text);
    if (masked !== text) caveats.add(MASKED_CAVEAT);
    const limit = limitOf(fields.kind, field);
    if (whole || masked.length <= limit) return masked;
    noteCut(field, masked.length, limit, "characters");
    return cutTo(masked, limit);
  }

  function show(field: string, value: unknown): unknown {
    if (typeof value === "string") return showText(field, value);
    if (Array.isArray(value)) {
      const cut = !whole && value.length > MOST_ITEMS && LISTS.has(field);
      if (cut) noteCut(field, value.length, MOST_ITEMS, "entries");
      return (cut ? value.slice(0, MOST_ITEMS) : value).map((item) => show(field, item));
    }
    if (!isObject(value)) return value;
    const shown: Record<string, unknown> = {};
    for (const name in value) shown[name] = show(name, value[name]);
    return shown;
  }

  const shown = show("", fields);
  if (maskedBody !== body) caveats.add(MASKED_CAVEAT);
  if (caveats.size === 0) return null;

  const record = { ...stored<MeshRecord>(JSON.stringify(shown)), id, origins };
  record.caveats = [...new Set([...record.caveats, ...caveats])];
  return { record, body: stored<Json>(maskedBody) };
}
