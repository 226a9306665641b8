import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EVENT_TYPES } from "@/lib/live/events";
import { columnsOf } from "@/lib/model/catalogue";
import { KINDS } from "@/lib/model/record";
import { openApiDocument } from "@/server/api/openapi";
import { commandsOf } from "@/server/cli/precedence";
import { compositorProgram } from "@/server/cli/program";
import { meshSchema } from "@/server/research/sql/mesh-views";

const PINNED = join(import.meta.dirname, "contract.txt");

/** Turns a schema into lines of `contract.txt`: one for each field, type and allowed value. */
function* promisesOf(at: string, schema, required = false) {
  if (schema.$ref) yield `${at} ${schema.$ref.split("/").at(-1)}`;
  for (const value of schema.enum ?? []) yield `${at} =${value}`;
  if (!schema.enum && !schema.properties && !schema.items && schema.type && schema.type !== "null")
    yield `${at} ${[schema.type].flat().join("|")}`;
  for (const each of [schema.anyOf, schema.oneOf, schema.allOf].flatMap((list) => list ?? []))
    yield* promisesOf(at, each, required);
  if (schema.items) yield* promisesOf(`${at}[]`, schema.items);
  for (const [name, member] of Object.entries(schema.properties ?? {}))
    yield* promisesOf(`${at}.${name}`, member);
  // A body that gains a required field breaks those who send the old one.
  if (required && schema.properties) yield `${at} needs only: ${schema.required?.join() ?? ""}`;
}

function* contract() {
  for (const command of commandsOf(compositorProgram())) {
    const name = `command ${command.parent?.name() ?? ""} ${command.name()}`;
    yield [name, ...command.registeredArguments.map((each) => each.name())].join(" ");
    for (const { long, envVar = "", defaultValue, defaultValueDescription } of command.options) {
      const usual = defaultValueDescription ?? defaultValue ?? "";
      yield `${name} ${long} ${envVar} ${usual}`;
    }
  }

  const { paths, components } = openApiDocument("");
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { parameters, requestBody, responses }] of Object.entries(methods)) {
      const route = `${method.toUpperCase()} ${path}`;
      yield `${route} ${Object.keys(responses)[0]}`;
      for (const { name } of parameters) yield `${route} ?${name}`;
      const json = (part) => part?.content?.["application/json"]?.schema ?? {};
      yield* promisesOf(`${route} body`, json(requestBody), true);
      yield* promisesOf(`${route} answer`, json(Object.values(responses)[0]));
    }
  }
  for (const [name, schema] of Object.entries(components.schemas)) yield* promisesOf(name, schema);
  for (const type of EVENT_TYPES) yield `event ${type}`;
  for (const kind of KINDS)
    for (const name of columnsOf(kind).keys()) yield `filter ${kind} ${name}`;
  for (const { name, columns } of meshSchema())
    for (const column of columns) yield `sql ${name} ${column.name}`;
}

test("every name that programs depend on is still there, and each new one is pinned", async () => {
  const promises = new Set([...contract()].map((line) => line.replace(/ +/g, " ").trim()));
  const pinned = existsSync(PINNED) ? readFileSync(PINNED, "utf8").trimEnd().split("\n") : [];
  expect(
    pinned.filter((line) => !promises.has(line)),
    "These promises are broken",
  ).toEqual([]);
  // To pin additions: npx vitest run testing/contract --update
  await expect(`${[...promises].sort().join("\n")}\n`).toMatchFileSnapshot(PINNED);
});
