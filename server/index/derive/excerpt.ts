import type { Json } from "@/lib/model/base";
import { textsIn } from "@/server/index/words";
import { isObject } from "@/server/sources/values/fields";

const LENGTH = 240;
const LEADS = ["summary", "text", "message", "description", "context", "action", "reason"];

/** The body's summary, or else its first text that reads like a sentence, on one line. */
export function excerptOf(body: Json): string | null {
  const leads = isObject(body) ? LEADS.map((name) => body[name]) : [];
  const texts = [...textsIn(leads), ...textsIn(body)];
  const chosen = texts.find((text) => text.trim().split(/\s+/, 5).length >= 5) ?? texts[0] ?? "";
  const line = chosen
    .slice(0, 4 * LENGTH)
    .replace(/^#+ |\*\*|`/gm, "")
    .replace(/\s+/g, " ")
    .trim();
  if (line.length <= LENGTH) return line || null;
  return `${line.slice(0, LENGTH).replace(/ \S*$|[\ud800-\udbff]$/, "")}…`;
}
