import { z } from "zod";
import type { Edge } from "@/lib/lineage/model";
import { Tier } from "@/lib/model/base";
import { fieldNamesOf } from "@/lib/model/catalogue";
import { isTime } from "@/lib/model/column";
import { type Kind, KINDS } from "@/lib/model/record";
import type { SqlTable } from "@/lib/sql/model";
import { ORIGINS, storedColumnsOf } from "@/server/index/row";
import { tablesOf } from "@/server/index/schema";
import { quote } from "@/server/platform/sql";

interface SqlView extends SqlTable {
  columns: { name: string; type: string; value: string }[];
  from: string;
}

/** Fields whose names are SQL keywords, and would otherwise have to be quoted in every query. */
const RENAMED: Record<string, string> = {
  from: "from_agent",
  to: "to_agents",
  table: "table_name",
};

function sqlName(name: string): string {
  return RENAMED[name] ?? name.replace(/[A-Z]/g, "_$&").replaceAll("-", "_").toLowerCase();
}

function typeOf(schema: z.core.$ZodType): string {
  if (schema instanceof z.ZodNullable || schema instanceof z.ZodOptional)
    return typeOf(schema.unwrap());
  if (schema instanceof z.ZodNumber) return "number";
  if (schema instanceof z.ZodBoolean) return "0 or 1";
  return schema instanceof z.ZodArray || schema instanceof z.ZodObject ? "json" : "text";
}

/**
 * Returns the SQL for a field's exact value. Some come from `_exact`, since the `turn` column
 * leaves out text turns and time columns turn a bare date into a full time.
 */
function valueOf(kind: Kind, name: string): string {
  if (name === "tier") return `'${JSON.stringify(Tier.options)}' ->> _tier`;
  const { type, of } = storedColumnsOf(kind).find((column) => column.name === name) ?? {};
  if (type === "list") return `coalesce(${name === "origins" ? ORIGINS : quote(name)}, '[]')`;
  // The column of an object may hold only 0 or 1, by which lists filter on whether there is one.
  if (type === "object")
    return `iif(typeof(${quote(name)}) = 'text', ${quote(name)}, _exact ->> '${name}')`;
  const isExact = of && (name === "at" || (name !== "turn" && !isTime(name)));
  return isExact ? quote(name) : `coalesce(_exact ->> '${name}', ${quote(name)})`;
}

function viewOf(kind: Kind): SqlView {
  const columns = fieldNamesOf(kind)
    .filter(([name]) => name !== "kind")
    .map(([name, schema]) => ({
      name: sqlName(name),
      type: name === "turn" ? "number" : typeOf(schema),
      value: valueOf(kind, name),
    }));
  const body = kind === "messages" ? [{ name: "body", type: "json", value: "_body" }] : [];
  return {
    name: sqlName(kind),
    columns: [...columns, ...body],
    from: `main.${tablesOf(kind).records} ${kind === "transport-sessions" ? "WHERE partial IS NULL" : ""}`,
  };
}

const LINK_FIELDS = ["child", "parent", "childId", "parentId", "basis", "words"];

function viewsWith(edges: Edge[]): SqlView[] {
  const json = Buffer.from(JSON.stringify(edges, LINK_FIELDS)).toString("hex");
  const lineage = {
    name: "lineage",
    columns: LINK_FIELDS.map((name) => ({
      name: sqlName(name),
      type: "text",
      value: `value ->> '${name}'`,
    })),
    from: `json_each(CAST(x'${json}' AS TEXT))`,
  };
  return [...KINDS.map(viewOf), lineage].sort((a, b) => a.name.localeCompare(b.name));
}

/**
 * One view for each kind of record, with the API's fields in snake case, and one of the lineage.
 */
export function meshViews(edges: Edge[]): string {
  return viewsWith(edges)
    .map(({ name, columns, from }) => {
      const values = columns.map((column) => `${column.value} AS ${quote(column.name)}`);
      const what = name === "lineage" ? "TABLE" : "VIEW";
      return `CREATE TEMP ${what} ${quote(name)} AS SELECT ${values.join()} FROM ${from};`;
    })
    .join("\n");
}

export function meshSchema(): SqlTable[] {
  return viewsWith([]).map(({ name, columns }) => ({
    name,
    columns: columns.map(({ value, ...column }) => column),
  }));
}
