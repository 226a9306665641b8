import type { Json } from "@/lib/model/base";
import type { Approval } from "@/lib/model/kinds/approvals";
import type { RequestMatch } from "@/lib/model/kinds/rules";
import { spaced } from "@/lib/search/terms";
import { fitsGlob } from "./glob";

/** In a rule, `2.1` and `dry-run` are each one word, whose parts must stand in that order. */
const BETWEEN_WORDS = /[^\p{L}\p{M}\p{N}._/:-]+/u;

function wordsIn(value: Json): string[] {
  if (value === null) return [];
  if (typeof value === "object") return Object.values(value).flatMap(wordsIn);
  return (
    String(value)
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

export function hasWords(text: string): boolean {
  return wordsIn(text).length > 0;
}

/** Held tool calls are left to the rules on tools. */
export function matchesRequest(
  { type, session, words }: RequestMatch,
  request: Approval,
  body: Json,
): boolean {
  if (request.toolCall || (type !== null && type !== request.type)) return false;
  if (session !== null && !fitsGlob(request.session, session.normalize())) return false;
  if (words === null) return true;
  // In a script without spaces, such as Chinese, a word may stand anywhere in a run of characters.
  const phraseOf = (text: string): string => ` ${wordsIn(spaced(text)).join(" ")} `;
  const written = phraseOf(wordsIn([request.subject, body]).join(" "));
  return words
    .split(BETWEEN_WORDS)
    .filter(hasWords)
    .every((word) => written.includes(phraseOf(word)));
}

/** Whether a person must give this verdict, whatever the rules say. */
export function isExempt(request: Approval, verdict: "approve" | "deny"): boolean {
  // An agent under the sync script goes ahead at any answer to its gate, a denial too.
  if (verdict === "deny") return request.roundId !== null || request.gateId !== null;
  return (
    request.roundId !== null || request.severity === "critical" || request.hiddenText.length > 0
  );
}
