import type { Kind, MeshRecord } from "@/lib/model/record";
import type { Finder } from "./marks";

/** Conclusions and agents rank above messages, and Compositor's own records rank below them. */
const WEIGHTS: Partial<Record<Kind, number>> = {
  agents: 1.4,
  decisions: 1.4,
  "transport-sessions": 1.2,
  lessons: 1.2,
  sources: 0.5,
  skipped: 0.4,
};

const EXACT_NAME_BONUS = 1000;
/** BM25's usual constants. */
const K = 1.2;
const B = 0.75;
/** The length in characters of a typical record. */
const USUAL_LENGTH = 600;

export interface Candidate {
  record: MeshRecord;
  title: string;
  text: string;
  /** The search text equals the record's key, name or id. */
  named: boolean;
}

/**
 * Scores a record from its own visible text alone. Word frequencies across records are not used,
 * since they would let hidden records affect the rank, and they differ from kind to kind.
 */
export function relevanceOf({ record, title, text, named }: Candidate, find: Finder): number {
  const inTitle = find(title);
  const inText = find(text);
  const damping = K * (1 - B + (B * text.length) / USUAL_LENGTH);
  const perTerm = inText.map(
    ({ length }, term) => length / (length + damping) + (inTitle[term]?.length ? 1 : 0),
  );
  const marked = inTitle.flat().reduce((sum, [start, end]) => sum + end - start, 0);
  const score =
    perTerm.reduce((sum, each) => sum + each, 0) / Math.max(1, perTerm.length) +
    Math.min(1, marked / Math.max(1, title.length));
  return (score + (named ? EXACT_NAME_BONUS : 0)) * (WEIGHTS[record.kind] ?? 1);
}
