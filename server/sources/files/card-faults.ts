import { z } from "zod";
import { type Fields, isObject } from "@/server/platform/fields";

const MOST_FAULTS = 50;
const TRANSPORTS = ["JSONRPC", "GRPC", "HTTP+JSON"];

const text = z.string().trim().min(1);
const texts = z.array(z.string());
const address = z.url({ protocol: /^(https?|grpcs?)$/ });

/**
 * The members that every version of A2A defines, limited to those that clients rely on. A2A's Python
 * SDK can write an optional member that is not set as null, and reads it back.
 */
const Common = z.object({
  name: text,
  description: text,
  version: text,
  provider: z.object({ organization: text, url: address }).nullish(),
  capabilities: z.object({
    streaming: z.boolean().nullish(),
    pushNotifications: z.boolean().nullish(),
    stateTransitionHistory: z.boolean().nullish(),
    extendedAgentCard: z.boolean().nullish(),
    extensions: z.array(z.object({ uri: text })).nullish(),
  }),
  defaultInputModes: texts,
  defaultOutputModes: texts,
  skills: z.array(z.object({ id: text, name: text, description: text, tags: texts })),
});

const CardV03 = z.object({
  protocolVersion: text,
  url: address,
  preferredTransport: text.nullish(),
  additionalInterfaces: z.array(z.object({ url: address, transport: text })).nullish(),
  securitySchemes: z.record(z.string(), z.object({ type: text })).nullish(),
  security: z.array(z.record(z.string(), texts)).nullish(),
  ...Common.shape,
});

/** Version 1.0 is written from Protocol Buffers, whose JSON leaves out a list that is empty. */
const CardV1 = z.object({
  supportedInterfaces: z
    .array(z.object({ url: text, protocolBinding: text, protocolVersion: text }))
    .min(1),
  securitySchemes: z.record(z.string(), z.object({})).nullish(),
  securityRequirements: z
    .array(
      z.object({ schemes: z.record(z.string(), z.object({ list: texts.nullish() })).nullish() }),
    )
    .nullish(),
  ...Common.shape,
});

/** In version 1.0, a security scheme is an object with exactly one of these members. */
const SCHEME_KINDS = [
  "apiKeySecurityScheme",
  "httpAuthSecurityScheme",
  "oauth2SecurityScheme",
  "openIdConnectSecurityScheme",
  "mtlsSecurityScheme",
];

const SORTS: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "an object",
  record: "an object",
  boolean: "true or false",
};

function faultInWords(issue: z.core.$ZodIssue): string {
  if (issue.code === "too_small") return "is empty";
  if (issue.code !== "invalid_type") return "is not an absolute address";
  return issue.input === undefined
    ? "is missing"
    : `is not ${SORTS[issue.expected] ?? "as defined"}`;
}

/** Checks a card against a schema. A fault that recurs in a list's items is reported once. */
function shapeFaults(schema: z.ZodObject, fields: Fields): string[] {
  const card = Object.fromEntries(
    Object.keys(schema.shape).map((name) => [name, fields.raw(name) ?? undefined]),
  );
  const places = new Map<string, number[]>();
  for (const issue of schema.safeParse(card, { reportInput: true }).error?.issues ?? []) {
    const path = issue.path.map((step) => (typeof step === "number" ? "[]" : `.${String(step)}`));
    const fault = `${path.join("").slice(1)} ${faultInWords(issue)}`;
    const place = issue.path.find((step) => typeof step === "number");
    places.set(fault, [...(places.get(fault) ?? []), ...(place === undefined ? [] : [place + 1])]);
  }
  return [...places].map(([fault, items]) => {
    const which = items.length > 5 ? `${items.length} items` : `item ${items.join(", ")}`;
    return items.length > 0 ? `${fault}, in ${which}.` : `${fault}.`;
  });
}

function membersOf(value: unknown): [name: string, value: unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}

function plainHttpFaults(name: string, url: string | null): string[] {
  return /^http:\/\/(?!localhost[:/]|127\.)/i.test(url ?? "")
    ? [`${name} is plain HTTP, which others on the network can read.`]
    : [];
}

/** `required` holds objects whose members are the names of security schemes. */
function unknownSchemeFaults(card: Fields, list: string, required: unknown[]): string[] {
  const defined = new Map(membersOf(card.raw("securitySchemes")));
  return (Array.isArray(card.raw(list)) ? required.flatMap(membersOf) : []).flatMap(([name]) =>
    defined.has(name) ? [] : `${list} names ${JSON.stringify(name)}, which securitySchemes lacks.`,
  );
}

function faultsInV03(card: Fields): string[] {
  const version = card.text("protocolVersion");
  const transport = card.text("preferredTransport") ?? "JSONRPC";
  return [
    ...shapeFaults(CardV03, card),
    ...(TRANSPORTS.includes(transport)
      ? []
      : [`preferredTransport is ${transport}, and clients speak ${TRANSPORTS.join(", ")}.`]),
    ...(version !== null && !`${version}.`.startsWith("0.3.")
      ? [`protocolVersion is ${version}, and the card is checked against 0.3.`]
      : []),
    ...plainHttpFaults("url", card.text("url")),
    ...unknownSchemeFaults(card, "security", card.list("security")),
  ];
}

function faultsInV1(card: Fields): string[] {
  const interfaces = card.list("supportedInterfaces").map(card.of);
  const bindings = interfaces.flatMap((each) => each.text("protocolBinding") ?? []);
  const required = card.list("securityRequirements").map((each) => card.of(each).raw("schemes"));
  return [
    ...shapeFaults(CardV1, card),
    ...interfaces.flatMap((each, place) => {
      const name = `The url of interface ${place + 1}`;
      const url = each.text("url");
      // Only HTTP bindings need a URL. gRPC uses a host and port, and a custom binding any form.
      const overHttp = ["JSONRPC", "HTTP+JSON"].includes(each.text("protocolBinding") ?? "");
      return url !== null && overHttp && !address.safeParse(url).success
        ? `${name} is not an absolute address.`
        : plainHttpFaults(name, url);
    }),
    ...(bindings.length === 0 || bindings.some((binding) => TRANSPORTS.includes(binding))
      ? []
      : [`No interface has a binding that clients speak: ${TRANSPORTS.join(", ")}.`]),
    ...membersOf(card.raw("securitySchemes")).flatMap(([name, scheme]) =>
      membersOf(scheme).filter(([kind]) => SCHEME_KINDS.includes(kind)).length === 1
        ? []
        : `The security scheme ${JSON.stringify(name)} needs exactly one of: ${SCHEME_KINDS.join(", ")}.`,
    ),
    ...unknownSchemeFaults(card, "securityRequirements", required),
  ];
}

/** A card that serves both versions is checked as the one that its own `protocolVersion` names. */
function isV1(card: Fields): boolean {
  const version = card.text("protocolVersion") ?? "";
  if (version.startsWith("0.") && card.raw("url") !== null) return false;
  return card.raw("supportedInterfaces") !== null || /^1(\.|$)/.test(version);
}

/** Returns a sentence for each fault in a card that could break an A2A client. */
export function cardFaults(fields: Fields): string[] {
  // Use a separate reader, so that a value of the wrong type is a fault and not also a caveat.
  const names = [...Object.keys(CardV03.shape), ...Object.keys(CardV1.shape)];
  const card = fields.of(Object.fromEntries(names.map((name) => [name, fields.raw(name)])));
  const ids = card.list("skills").flatMap((skill) => card.of(skill).text("id") ?? []);
  return [
    ...(isV1(card) ? faultsInV1(card) : faultsInV03(card)),
    ...[...new Set(ids.filter((id, place) => ids.indexOf(id) < place))].map(
      (id) => `Several skills have the id ${JSON.stringify(id)}.`,
    ),
  ].slice(0, MOST_FAULTS);
}
