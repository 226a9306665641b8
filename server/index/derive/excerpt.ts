import type { Json } from "@/lib/model/base";
import { textsIn } from "@/server/index/words";
import { isObject } from "@/server/platform/fields";
import { maskJson } from "@/server/platform/secrets/mask";
import { stored } from "@/server/platform/sql";

const LENGTH = 240;
const SUMMARY_FIELDS = ["summary", "text", "message", "description", "context", "action", "reason"];

/** The body's summary, or else its first text that reads like a sentence, on one line. */
export function excerptOf(written: Json): string | null {
  if (written === null) return null;
  // Mask first: a secret that is cut in half or separated from its field name is not recognised.
  const body = stored<Json>(maskJson(JSON.stringify(written)));
  const summaries = isObject(body) ? SUMMARY_FIELDS.map((name) => body[name]) : [];
  const texts = [...textsIn(summaries), ...textsIn(body)];
  const chosen = texts.find((text) => text.trim().split(/\s+/, 5).length >= 5) ?? texts[0] ?? "";
  const line = chosen
    .slice(0, 4 * LENGTH)
    .replace(/\s+/g, " ")
    .trim();
  if (line.length <= LENGTH) return line || null;
  return `${line.slice(0, LENGTH).replace(/ \S*$|[\ud800-\udbff]$/, "")}…`;
}
