import type { Lineage, Trace } from "@/lib/lineage/model";
import { titleOf } from "@/lib/model/catalogue";
import type { MeshRecord } from "@/lib/model/record";
import { momentOf } from "@/lib/time/moment";

type Attributes = Record<string, unknown>;

const nameOf = ({ kind, id }: Pick<MeshRecord, "kind" | "id">): string => `mesh:${kind}/${id}`;
const decision = (id: string): string => nameOf({ kind: "decisions", id });

/** Percent-escapes are the only way to put any text in a qualified name. */
function agentName(agent: string): string {
  const bytes = [...new TextEncoder().encode(agent)].map((byte) => {
    const mark = String.fromCharCode(byte);
    return /[\w-]/.test(mark) ? mark : `%${byte.toString(16).padStart(2, "0").toUpperCase()}`;
  });
  return nameOf({ kind: "agents", id: bytes.join("") });
}

/** Drops null attributes, since PROV has no null. */
function known(attributes: Attributes): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([, value]) => value != null));
}

function numbered(prefix: string, relations: Attributes[]): Attributes {
  return Object.fromEntries(relations.map((each, place) => [`_:${prefix}${place}`, known(each)]));
}

interface Influence {
  /** The id of the decision that the record bears on. */
  id: string;
  record: MeshRecord;
  attributes?: Attributes;
}

/** All that the screen shows as a decision's evidence, and the claims behind its ancestors. */
function influencesOf({ id, evidence, footing }: Trace): Influence[] {
  const { ties, claims, openFlags, log } = evidence;
  return [
    ...ties.map(({ message, basis, strength, review }) => ({
      id,
      record: message,
      attributes: {
        "compositor:basis": basis,
        "compositor:strength": strength,
        "compositor:review": review?.action,
      },
    })),
    ...[...claims.items, ...openFlags.items, ...log.items].map((record) => ({ id, record })),
    ...footing.unverified.flatMap(({ claim, through }) =>
      through === id ? [] : { id: through, record: claim },
    ),
  ];
}

/** W3C PROV-JSON. A record's qualified name expands to its address in the API at `origin`. */
export function asProv({ nodes, edges, traces }: Lineage, origin: string): string {
  const influences = traces.flatMap(influencesOf);
  const mentioned = [...nodes, ...influences.map(({ record }) => record)];
  const records = [...new Map(mentioned.map((record) => [nameOf(record), record])).values()];
  const agents = [...new Set(records.flatMap(({ agent }) => agent ?? []))];

  const document = {
    prefix: { mesh: `${origin}/api/v1/`, compositor: "urn:mesh-compositor:" },
    entity: Object.fromEntries(
      records.map((record) => [
        nameOf(record),
        known({
          "prov:label": titleOf(record),
          "prov:value": record.kind === "decisions" ? record.text : null,
          "compositor:kind": record.kind,
          "compositor:at": record.at && {
            $: momentOf(record),
            type: record.dateOnly ? "xsd:date" : "xsd:dateTime",
          },
          "compositor:verified": record.kind === "claims" ? record.verified : null,
          "compositor:refuted": record.kind === "claims" ? record.refuted : null,
        }),
      ]),
    ),
    agent: Object.fromEntries(agents.map((agent) => [agentName(agent), { "prov:label": agent }])),
    wasAttributedTo: numbered(
      "by",
      records.flatMap(({ agent, ...record }) =>
        agent === null ? [] : [{ "prov:entity": nameOf(record), "prov:agent": agentName(agent) }],
      ),
    ),
    wasDerivedFrom: numbered(
      "from",
      edges.map((edge) => ({
        "prov:generatedEntity": decision(edge.childId),
        "prov:usedEntity": decision(edge.parentId),
        "compositor:basis": edge.basis,
        "compositor:words": edge.words,
        "compositor:review": edge.review?.action,
      })),
    ),
    wasInfluencedBy: numbered(
      "cites",
      influences.map(({ id, record, attributes }) => ({
        "prov:influencee": decision(id),
        "prov:influencer": nameOf(record),
        ...attributes,
      })),
    ),
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}
