import { expect, test } from "vitest";
import { fieldsOf } from "@/server/platform/fields";
import { cardOf } from "./agent-card";
import { cardFaults } from "./card-faults";

const skill = { id: "dive", name: "Dive", description: "Goes down", tags: [] };
const sound = {
  ...{ protocolVersion: "0.3.0", name: "coral", description: "Keeps the reef", version: "1" },
  ...{ url: "https://coral.example/a2a", capabilities: {}, skills: [skill] },
  ...{ defaultInputModes: ["text/plain"], defaultOutputModes: ["text/plain"] },
};

test.each([
  [{ personality: "anything more is no fault" }, []],
  [{ url: "http://localhost:8076" }, []],
  [{ capabilities: { streaming: true, pushNotifications: null, extensions: null } }, []],
  [
    { url: null, capabilities: ["streaming"] },
    ["url is missing.", "capabilities is not an object."],
  ],
  [{ url: "/a2a" }, ["url is not an absolute address."]],
  [
    { url: "http://localhost.example" },
    ["url is plain HTTP, which others on the network can read."],
  ],
  [{ protocolVersion: "0.30" }, ["protocolVersion is 0.30, and the card is checked against 0.3."]],
  [
    { preferredTransport: "post" },
    ["preferredTransport is post, and clients speak JSONRPC, GRPC, HTTP+JSON."],
  ],
  [{ version: 1 }, ["version is not text."]],
  [
    { skills: [{ ...skill, tags: undefined }, skill, { ...skill, tags: undefined }] },
    ["skills[].tags is missing, in item 1, 3.", 'Several skills have the id "dive".'],
  ],
  [{ security: [{ bearer: [] }] }, ['security names "bearer", which securitySchemes lacks.']],
  [{ security: [{ bearer: [] }], securitySchemes: { bearer: { type: "http" } } }, []],
])("a card with %j has the faults %j", (change, faults) => {
  expect(cardFaults(fieldsOf({ ...sound, ...change }, "utc"))).toEqual(faults);
});

const rpc = { url: "https://kelp.example/rpc", protocolBinding: "JSONRPC", protocolVersion: "1.0" };
const current = {
  ...sound,
  protocolVersion: undefined,
  url: undefined,
  supportedInterfaces: [rpc],
};
const bearer = { httpAuthSecurityScheme: { scheme: "Bearer" } };

test("a 1.0 card gives the address of its first interface, and has no fault", () => {
  const card = {
    ...current,
    supportedInterfaces: [rpc, { ...rpc, url: "kelp.example:443", protocolBinding: "GRPC" }],
    securitySchemes: { staff: bearer },
    securityRequirements: [{ schemes: { staff: {} } }, {}],
  };
  expect(cardOf(fieldsOf(card, "utc"))).toMatchObject({
    url: rpc.url,
    transport: "JSONRPC",
    protocolVersion: "1.0",
    faults: [],
  });
});

test.each([
  [{ supportedInterfaces: [] }, ["supportedInterfaces is empty."]],
  [{ supportedInterfaces: null, protocolVersion: "1.0" }, ["supportedInterfaces is missing."]],
  [{ protocolVersion: "0.3.0", url: rpc.url, securitySchemes: { staff: { type: "http" } } }, []],
  [
    { supportedInterfaces: [rpc, { url: "/rpc", protocolBinding: "HTTP+JSON" }] },
    [
      "supportedInterfaces[].protocolVersion is missing, in item 2.",
      "The url of interface 2 is not an absolute address.",
    ],
  ],
  [
    { supportedInterfaces: [{ ...rpc, url: "http://kelp.example", protocolBinding: "SOAP" }] },
    [
      "The url of interface 1 is plain HTTP, which others on the network can read.",
      "No interface has a binding that clients speak: JSONRPC, GRPC, HTTP+JSON.",
    ],
  ],
  [
    { securitySchemes: { staff: { type: "http" } } },
    [expect.stringMatching(/^The security scheme "staff" needs exactly one of/)],
  ],
  [
    { securityRequirements: [{ schemes: { staff: { list: [] } } }] },
    ['securityRequirements names "staff", which securitySchemes lacks.'],
  ],
])("a 1.0 card with %j has the faults %j", (change, faults) => {
  expect(cardFaults(fieldsOf({ ...current, ...change }, "utc"))).toEqual(faults);
});
