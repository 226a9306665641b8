import { type Edits, pageHref, useAddress } from "@/components/ui/address";
import type { ListName } from "@/lib/list/name";
import type { QueryString } from "@/lib/list/query";
import type { Decision } from "@/lib/model/kinds/decisions";
import { isKind, type RecordRef } from "@/lib/model/record";
import { guideOf } from "./guide";
import { listEdits } from "./list-params";
import { recordKeyOf } from "./record-key";

/** The parameter that holds the drawer's record, as `kind:id`. */
export const OPEN = "open";

/** Returns a function that links to this page with a record open in the drawer. */
export function useOpenHref(): (record: RecordRef) => string {
  const { hrefWith } = useAddress();
  return (record) => hrefWith({ [OPEN]: recordKeyOf(record) });
}

/** The parameter that opens the breaker: `mesh`, or `agent:ID`. */
export const BREAKER = "breaker";

/** The value of `BREAKER` for one agent or, given null, for the whole mesh. */
export function breakerTargetOf(agent: string | null): string {
  return agent === null ? "mesh" : `agent:${agent}`;
}

/** The edits of the address that close the drawer and open the breaker. */
export function breakerEdits(agent: string | null): Edits {
  return { [BREAKER]: breakerTargetOf(agent), [OPEN]: null };
}

/** The parameter that opens the form of a directive. Its values are the recipients. */
export const DIRECT = "direct";

/** What the form of a directive starts with. */
export interface DirectiveDraft {
  to?: string[];
  subject?: string;
  session?: string;
  about?: RecordRef[];
  /** Gives a new form to a draft that is otherwise the same as the one that is open. */
  begunAt?: number;
}

/** The edits of the address that open the form of a directive or, given null, close it. */
export function directiveEdits(draft: DirectiveDraft | null): Edits {
  return {
    [OPEN]: null,
    [DIRECT]: draft && (draft.to?.length ? draft.to : ""),
    "direct.subject": draft?.subject ?? null,
    "direct.session": draft?.session ?? null,
    "direct.about": draft?.about?.map(recordKeyOf) ?? null,
    "direct.begun": draft?.begunAt?.toString() ?? null,
  };
}

export function openRecordOf(params: URLSearchParams): RecordRef | null {
  const [, kind, id] = /^([^:]+):(.+)$/s.exec(params.get(OPEN) ?? "") ?? [];
  return kind !== undefined && id !== undefined && isKind(kind) ? { kind, id } : null;
}

/** The view that holds a list, narrowed by a query of the API. */
export function listHref(list: ListName, query: QueryString = ""): string {
  return pageHref(guideOf(list).home, listEdits(list, new URLSearchParams(), query));
}

/** The parameter that holds the id of the request that the inbox shows. */
export const REQUEST = "request";

export function requestHref(id: string): string {
  return pageHref(guideOf("approvals").home, { [REQUEST]: id });
}

export function lineageHref({ key, agent }: Decision): string {
  return pageHref("/knowledge/lineage", { decision: key, agent });
}

export function agentHref(id: string): string {
  return `/agents/${encodeURIComponent(id)}`;
}

export function incidentHref(id: string): string {
  return `/operations/incidents/${encodeURIComponent(id)}`;
}

/** The page of a run, with one of its steps marked. */
export function runHref(id: string, step: string | null = null): string {
  return pageHref(`/operations/runs/${encodeURIComponent(id)}`, { step });
}
