import type { Lineage } from "@/lib/lineage/model";
import { titleOf } from "@/lib/model/catalogue";
import type { MeshRecord } from "@/lib/model/record";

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

/** W3C PROV-JSON. A record's qualified name expands to its address in the API at `origin`. */
export function asProv({ nodes, edges, traces }: Lineage, origin: string): string {
  const cited = traces.flatMap(({ id, evidence }) =>
    [...evidence.cited.items, ...evidence.log.items].map((record) => ({ id, record })),
  );
  const records = [...nodes, ...new Set(cited.map(({ record }) => record))];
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
          "compositor:at": record.at && { $: record.at, type: "xsd:dateTime" },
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
      cited.map(({ id, record }) => ({
        "prov:influencee": decision(id),
        "prov:influencer": nameOf(record),
      })),
    ),
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}
