import { basename, posix } from "node:path";
import type { Problem } from "@/lib/model/kinds/problems";
import type { Source } from "@/lib/model/kinds/sources";
import { timeFields } from "@/lib/time/moment";
import type { Draft, Fact, FactStore, Part } from "./batch";

type Notice = Extract<Draft, { kind: "problems" | "skipped" | "sources" }>;
type Common = Pick<Notice, "agent" | "at" | "dateOnly" | "facets" | "caveats" | "path">;

function about(part: Part, at: Date | null): Common {
  const path = posix.join(basename(part.folder), part.path);
  const time = timeFields(at?.toISOString() ?? null);
  return { agent: part.owner, ...time, facets: [], caveats: [], path };
}

function noticeFact(part: Part, draft: Notice): Fact {
  return { type: "record", key: noticeKey(part, draft.kind), rank: 0, draft };
}

export function noticeKey(part: Part, kind: Notice["kind"]): string {
  return [kind, part.root, part.path, part.table ?? ""].join("\n");
}

/** The time of a part's problem or status, as the fact store has it. */
export function timeOfNotice(factStore: FactStore, part: Part, kind: Notice["kind"]): Date | null {
  const known = factStore.factOf(part, noticeKey(part, kind));
  return known?.type === "record" && known.draft.at ? new Date(known.draft.at) : null;
}

export function problemFact(
  part: Part,
  problem: Pick<Problem, "message" | "scope" | "lastGoodAt">,
  since: Date,
): Fact {
  return noticeFact(part, { kind: "problems", ...about(part, since), ...problem });
}

export function skippedFact(part: Part, reason: string): Fact {
  return noticeFact(part, { kind: "skipped", ...about(part, null), table: part.table, reason });
}

export function sourceFact(
  part: Part,
  modified: Date | null,
  source: Pick<Source, "type" | "state" | "parts" | "schemaVersion">,
  progress: Source["progress"] = null,
): Fact {
  return noticeFact(part, { kind: "sources", ...about(part, modified), ...source, progress });
}
