import { expect, test } from "vitest";
import { fieldsOf } from "@/server/sources/values/fields";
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
