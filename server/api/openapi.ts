import { z } from "zod";
import { CSRF_HEADER } from "@/lib/api/access";
import { Receipt } from "@/lib/api/commands";
import { LONGEST_WAIT_SECONDS } from "@/lib/api/reporting";
import { Patch } from "@/lib/data/patch";
import { LIST_NAMES } from "@/lib/list/name";
import { MAX_LIMIT } from "@/lib/list/query";
import { Json, Origin } from "@/lib/model/base";
import { schemaOf } from "@/lib/model/catalogue";
import { DetailFields, KINDS, MeshRecord } from "@/lib/model/record";
import { type AnswerOf, ROUTE_GROUPS } from "@/lib/routes/all";
import { methodAndPathOf, type Route, type Routes, statusOf } from "@/lib/routes/route";
import { Moment } from "@/lib/time/moment";
import { isObject } from "@/server/platform/fields";
import { stored } from "@/server/platform/sql";

const ABOUT =
  "A list is filtered by `COLUMN=VALUE`, repeated for “or”, and by `COLUMN.from`, `COLUMN.below` " +
  "and `COLUMN.missing`. Null means no data. Later releases may add members to any answer. " +
  "On loopback, reading takes no credential, and neither does SQL.";

const PARAMETERS: Record<string, object> = {
  audience: { enum: ["open"], description: "Gives only what a viewer would get." },
  limit: {
    type: ["integer", "string"],
    description: `Up to ${MAX_LIMIT} for a list. Debt takes "all".`,
  },
  wait: { type: "number", minimum: 0, maximum: LONGEST_WAIT_SECONDS, description: "Seconds." },
};

const ProblemDetails = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  detail: z.string(),
});

const NAMED = {
  Json,
  Patch,
  Moment,
  Origin,
  MeshRecord,
  Detail: DetailFields,
  Receipt,
  ProblemDetails,
};

type Operation = [name: string, route: Route];

/** A route for any list is described once for each list, with that list's columns and records. */
function operationsOf(group: Routes): Operation[] {
  return Object.entries(group).flatMap(([name, route]): Operation[] => {
    if (!route.forList) return [[name, route]];
    return LIST_NAMES.flatMap((list): Operation[] => {
      const own = route.forList?.(list);
      return own ? [[name.replace("{list}", list), own]] : [];
    });
  });
}

function camelCase(words: string): string {
  return words.replace(/[^a-z]+([a-z]?)/gi, (_, initial: string) => initial.toUpperCase());
}

function pointerTo(name: string): string {
  return `#/components/schemas/${name}`;
}

/** Turns schemas into JSON Schema, all at once, so that each refers to the named ones. */
function jsonSchemasOf(used: z.ZodType[]): { named: object; of: (schema: z.ZodType) => object } {
  const names = new Map<z.ZodType, string>([
    ...Object.entries(NAMED).map(([name, schema]) => [schema, name] as const),
    ...KINDS.map((kind) => [schemaOf(kind), camelCase(`-${kind}-record`)] as const),
  ]);
  const ids = new Map([...used.map((each, place) => [each, String(place)] as const), ...names]);
  const registry = z.registry<{ id: string }>();
  for (const [schema, id] of ids) registry.add(schema, { id });
  // With `io: "input"`, objects allow extra members, and members with a default are optional.
  const { schemas } = z.toJSONSchema(registry, { io: "input", uri: pointerTo });

  /** Returns a schema with its unnamed subschemas written inline. */
  function written(id = ""): object {
    const { $id, $schema, ...schema } = schemas[id] ?? {};
    const inlined = JSON.stringify(schema, (_, value: unknown) => {
      const unnamed = isObject(value) && /\/(\d+)$/.exec(String(value.$ref))?.[1];
      return unnamed ? written(unnamed) : value;
    });
    return stored<object>(inlined);
  }
  return {
    named: Object.fromEntries([...names.values()].map((name) => [name, written(name)])),
    of: (schema) =>
      names.has(schema) ? { $ref: pointerTo(names.get(schema) ?? "") } : written(ids.get(schema)),
  };
}

function schemasIn([, { body, answer }]: Operation): z.ZodType[] {
  return [body, answer].filter((each) => each instanceof z.ZodType);
}

function describe(
  [name, route]: Operation,
  tag: string,
  jsonSchemaOf: (schema: z.ZodType) => object,
): object {
  const { summary, access = "reader", query = [], body, answer } = route;
  const json = (schema: z.ZodType): object => ({
    "application/json": { schema: jsonSchemaOf(schema) },
  });
  const contentOf = (given: NonNullable<Route["answer"]>): object =>
    given instanceof z.ZodType
      ? json(given)
      : Object.fromEntries(given.media.map((type) => [type, {}]));

  const inPath = [...name.matchAll(/\{(\w+)\}/g)].map(([, param]) => param);
  const isOpen = access === "reader" || access === "anyone";
  const role = access === "private" ? "researcher" : access;
  return {
    operationId: camelCase(name.toLowerCase().replace(/\{/g, "by ")),
    tags: [tag],
    summary,
    ...(!isOpen && { description: `It takes the ${role} role.` }),
    security: access === "anyone" ? [] : [{ key: [] }, { session: [] }, ...(isOpen ? [{}] : [])],
    parameters: [
      ...inPath.map((name) => ({ name, in: "path", required: true, schema: { type: "string" } })),
      ...query.map((name) => ({
        name,
        in: "query",
        schema: PARAMETERS[name] ?? { type: "string" },
      })),
    ],
    ...(body && { requestBody: { required: true, content: json(body) } }),
    responses: {
      [statusOf(route)]: { description: summary, ...(answer && { content: contentOf(answer) }) },
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

type OpenApiDocument = AnswerOf<"GET openapi.json">;

let cached: OpenApiDocument | undefined;

/** The API in OpenAPI 3.1, from the schemas that also check requests and type the code. */
export function openApiDocument(version: string): OpenApiDocument {
  return (cached ??= buildDocument(version));
}

function buildDocument(version: string): OpenApiDocument {
  const groups = Object.entries<Routes>(ROUTE_GROUPS).map(([tag, group]) => ({
    tag,
    operations: operationsOf(group),
  }));
  const { named, of } = jsonSchemasOf(
    groups.flatMap(({ operations }) => operations.flatMap(schemasIn)),
  );
  const paths: Record<string, object> = {};
  for (const { tag, operations } of groups) {
    for (const operation of operations) {
      const [method, path] = methodAndPathOf(operation[0]);
      paths[path] = { ...paths[path], [method.toLowerCase()]: describe(operation, tag, of) };
    }
  }
  const problem = { "application/problem+json": { schema: of(ProblemDetails) } };
  const session = `A browser's cookie, named after the signing key's id. To act, add ${CSRF_HEADER}.`;
  return {
    openapi: "3.1.0",
    info: {
      title: "Compositor",
      version,
      description: ABOUT,
      license: { name: "Apache 2.0", identifier: "Apache-2.0" },
    },
    servers: [{ url: "/" }],
    tags: Object.keys(ROUTE_GROUPS).map((name) => ({ name })),
    paths,
    components: {
      schemas: named,
      responses: { Problem: { description: "RFC 9457 problem details", content: problem } },
      securitySchemes: {
        key: { type: "http", scheme: "bearer" },
        session: { type: "apiKey", in: "cookie", name: "compositor-KEYID", description: session },
      },
    },
  };
}
