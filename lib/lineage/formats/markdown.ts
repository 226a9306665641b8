import type { Edge, Evidence, Footing, Lineage, Sample, Tie, Trace } from "@/lib/lineage/model";
import { KNOCK_ON_ORDERS } from "@/lib/lineage/walk";
import {
  footingInWords,
  linkReasonOf,
  linkStatusOf,
  shortenedInWords,
  tieReasonOf,
  tieStatusOf,
  verificationInWords,
  whyUnresolved,
} from "@/lib/lineage/wording";
import { titleOf } from "@/lib/model/catalogue";
import type { MeshRecord } from "@/lib/model/record";
import { escapeMarkdown } from "@/lib/text/escape";
import { counted } from "@/lib/text/words";
import { momentOf } from "@/lib/time/moment";

/** A report in which every record has a number, and the last section says where each came from. */
export function asMarkdown(lineage: Lineage, origin: string): string {
  const nodes = new Map(lineage.nodes.map((node) => [node.id, node]));
  const cited = new Map<string, { place: number; record: MeshRecord }>();

  function cite(record: MeshRecord): string {
    const entry = cited.get(record.id) ?? { place: cited.size + 1, record };
    cited.set(record.id, entry);
    return `${escapeMarkdown(titleOf(record))} \\[${entry.place}\\]`;
  }

  function named(id: string, key = ""): string {
    const node = nodes.get(id);
    return node ? cite(node) : escapeMarkdown(key);
  }

  function link(edge: Edge): string {
    const ends = `${named(edge.childId, edge.child)} derives from ${named(edge.parentId, edge.parent)}`;
    return `- ${ends} (${linkStatusOf(edge)}). ${escapeMarkdown(linkReasonOf(edge) + signatureOf(edge))}`;
  }

  function orders(ids: string[][]): string[] {
    return ids.map(
      (order, place) => `- Order ${place + 1}: ${order.map((id) => named(id)).join(", ")}`,
    );
  }

  function sample<R extends MeshRecord>(
    title: string,
    { items, total }: Sample<R>,
    remark: (record: R) => string = () => "",
  ): string[] {
    const lines = items.map((record) => `- ${cite(record)}${remark(record)}`);
    return section(`#### ${title} (${total})`, lines);
  }

  function ties(title: string, some: Tie[]): string[] {
    const lines = some.map(
      (tie) =>
        `- ${cite(tie.message)} (${tieStatusOf(tie)}). ${escapeMarkdown(tieReasonOf(tie) + signatureOf(tie))}`,
    );
    return section(`#### ${title} (${some.length})`, lines);
  }

  function footing(id: string, found: Footing): string[] {
    const lines = found.unverified.map(
      ({ claim, through }) =>
        `- ${cite(claim)}: ${through === id ? "directly" : `through ${named(through)}`}${claim.refuted ? ". It was refuted." : ""}`,
    );
    return [
      `### Unverified claims (${found.total})`,
      footingInWords(found),
      ...(lines.length > 0 ? [lines.join("\n")] : []),
    ];
  }

  function evidence(found: Evidence): string[] {
    return [
      "### Evidence",
      `${verificationInWords(found.verification)}. Unverified is not false.`,
      ...found.shortened.map((session) => escapeMarkdown(shortenedInWords(session))),
      ...ties("Tied messages", found.ties),
      ...sample("Claims", found.claims, ({ verified, refuted }) =>
        verified ? ": verified" : refuted ? ": refuted" : ": unverified",
      ),
      ...sample("Open flags", found.openFlags),
      ...sample("Session log", found.log),
      ...ties("Weak ties, not counted", found.suggested),
      ...ties("Rejected ties", found.rejected),
      ...sample("Cited, but written after it", found.later),
    ];
  }

  function trace({ id, ancestors, knockOn, beyond, circular, ...rest }: Trace): string[] {
    const further = `- ${counted(beyond, "more decision")} beyond order ${KNOCK_ON_ORDERS}`;
    return [
      `## ${named(id)}`,
      `> ${escapeMarkdown(nodes.get(id)?.text ?? "No data: it was recorded without its text.")}`,
      ...(circular ? ["This decision is among its own ancestors: the reasoning is circular."] : []),
      ...section("### Ancestors", orders(ancestors), "No ancestor is on record."),
      ...section(
        "### Knock-on",
        [...orders(knockOn), ...(beyond > 0 ? [further] : [])],
        "Nothing derives from it.",
      ),
      ...footing(id, rest.footing),
      ...evidence(rest.evidence),
    ];
  }

  const unresolved = (): string[] =>
    lineage.unresolved.map((each) => {
      const sessions = each.sessions.map(({ title }) => title).join(", ");
      return `- ${named(each.childId)}: ${escapeMarkdown(`“${each.words}”. ${whyUnresolved(each)} ${sessions}`)}`;
    });
  const blocks = [
    "# Decision lineage",
    ...lineage.traces.flatMap(trace),
    ...section("## Links", lineage.edges.map(link), "None were found."),
    ...section("## Rejected links", lineage.rejected.map(link)),
    ...section("## Unresolved references", unresolved()),
  ];
  lineage.nodes.forEach(cite);
  const sources = [...cited.values()].map(
    ({ place, record }) => `${place}. ${sourceOf(record, origin)}`,
  );
  return `${[...blocks, ...section("## Records", sources)].join("\n\n")}\n`;
}

function signatureOf({ review }: Edge | Tie): string {
  return review?.by ? ` Reviewed by ${review.by} at ${review.at}. ${review.note}` : "";
}

function section(heading: string, lines: string[], otherwise?: string): string[] {
  const body = lines.join("\n") || otherwise;
  return body === undefined ? [] : [heading, body];
}

function sourceOf(record: MeshRecord, origin: string): string {
  const facts = [
    record.kind === "decisions" ? record.key : null,
    record.agent,
    momentOf(record),
    ...record.origins.map(({ path, table }) => (table ? `${path} (${table})` : path)),
  ];
  const address = `${record.kind}/${record.id}`;
  const said = facts.filter((fact) => fact !== null).join(", ");
  return `[${address}](${origin}/api/v1/${address}): ${escapeMarkdown(said)}`;
}
