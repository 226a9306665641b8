import { z } from "zod";
import { type Fields, isObject } from "@/server/sources/values/fields";

const MOST_FAULTS = 50;
const VERSION = "0.3";
const TRANSPORTS = ["JSONRPC", "GRPC", "HTTP+JSON"];

const text = z.string().trim().min(1);
const texts = z.array(z.string());
const address = z.url({ protocol: /^(https?|grpcs?)$/ });

/** The members that version 0.3 of A2A defines, as far as a client leans on them. */
const Card = z.object({
  protocolVersion: text,
  name: text,
  description: text,
  url: address,
  version: text,
  preferredTransport: text.optional(),
  additionalInterfaces: z.array(z.object({ url: address, transport: text })).optional(),
  provider: z.object({ organization: text, url: address }).optional(),
  capabilities: z.object({
    streaming: z.boolean().optional(),
    pushNotifications: z.boolean().optional(),
    stateTransitionHistory: z.boolean().optional(),
    extensions: z.array(z.object({ uri: text })).optional(),
  }),
  securitySchemes: z.record(z.string(), z.object({ type: text })).optional(),
  security: z.array(z.record(z.string(), texts)).optional(),
  defaultInputModes: texts,
  defaultOutputModes: texts,
  skills: z.array(z.object({ id: text, name: text, description: text, tags: texts })),
});

const SORTS: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "an object",
  record: "an object",
  boolean: "true or false",
};

function inWords(issue: z.core.$ZodIssue): string {
  if (issue.code === "too_small") return "is empty";
  if (issue.code !== "invalid_type") return "is not an absolute address";
  return issue.input === undefined
    ? "is missing"
    : `is not ${SORTS[issue.expected] ?? "as defined"}`;
}

/** The same fault in many items of a list is one line, which names them. */
function shapeFaults(card: object): string[] {
  const places = new Map<string, number[]>();
  for (const issue of Card.safeParse(card, { reportInput: true }).error?.issues ?? []) {
    const path = issue.path.map((step) => (typeof step === "number" ? "[]" : `.${String(step)}`));
    const fault = `${path.join("").slice(1)} ${inWords(issue)}`;
    const place = issue.path.find((step) => typeof step === "number");
    places.set(fault, [...(places.get(fault) ?? []), ...(place === undefined ? [] : [place + 1])]);
  }
  return [...places].map(([fault, items]) => {
    const which = items.length > 5 ? `${items.length} items` : `item ${items.join(", ")}`;
    return items.length > 0 ? `${fault}, in ${which}.` : `${fault}.`;
  });
}

/** What would trip an A2A client, each in a sentence. */
export function cardFaults(fields: Fields): string[] {
  const card = Object.fromEntries(
    Object.keys(Card.shape).map((name) => [name, fields.raw(name) ?? undefined]),
  );
  const loosely = fields.of(card);
  const version = loosely.text("protocolVersion");
  const transport = loosely.text("preferredTransport") ?? "JSONRPC";
  const ids = loosely.list("skills").flatMap((skill) => loosely.of(skill).text("id") ?? []);
  const schemes = loosely.raw("securitySchemes");
  const undefinedSchemes = loosely
    .list("security")
    .flatMap((each) => (Array.isArray(card.security) && isObject(each) ? Object.keys(each) : []))
    .filter((name) => !(isObject(schemes) && name in schemes));

  return [
    ...shapeFaults(card),
    ...(TRANSPORTS.includes(transport)
      ? []
      : [`preferredTransport is ${transport}, and clients speak ${TRANSPORTS.join(", ")}.`]),
    ...(version !== null && !`${version}.`.startsWith(`${VERSION}.`)
      ? [`protocolVersion is ${version}, and the card is checked against ${VERSION}.`]
      : []),
    ...(/^http:\/\/(?!localhost[:/]|127\.)/i.test(loosely.text("url") ?? "")
      ? ["url is plain HTTP, which others on the network can read."]
      : []),
    ...[...new Set(ids.filter((id, place) => ids.indexOf(id) < place))].map(
      (id) => `Several skills have the id ${JSON.stringify(id)}.`,
    ),
    ...undefinedSchemes.map(
      (name) => `security names ${JSON.stringify(name)}, which securitySchemes lacks.`,
    ),
  ].slice(0, MOST_FAULTS);
}
