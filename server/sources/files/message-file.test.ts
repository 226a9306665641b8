import { expect, test } from "vitest";
import { fieldsOf } from "@/server/platform/fields";
import { parseJson } from "@/server/platform/json-file";
import { readMessageFile } from "./message-file";

function read(fields) {
  const file = parseJson(JSON.stringify({ from: "heron", ...fields }));
  return readMessageFile(
    file,
    fieldsOf(file.value, "UTC"),
    { session: "tides", filename: "from-heron-001.json" },
    "",
  );
}

test.each([
  [{ from: { agent_id: "ibis", role: "peer" } }, { fromAsWritten: "ibis" }],
  [{ to: "ibis (other machine, primary)" }, { toAsWritten: ["ibis (other machine, primary)"] }],
  [{ to: ["ibis", { agent_id: "egret" }, null] }, { toAsWritten: ["ibis", "egret"] }],
  [{ to: "ibis, egret" }, { toAsWritten: ["ibis", "egret"] }],
  [{ to: null }, { toAsWritten: [], caveats: [] }],
  [
    { protocol: "interagent/v1", type: "Request" },
    { type: "request", body: null },
  ],
  [{ turn: "7" }, { turn: 7 }],
  [{ turn: "ack-2" }, { turn: "ack-2" }],
  [{ setl: 0 }, { setl: 0 }],
  [{ setl: "E1" }, { setl: null }],
  [{ setl: { surprise: 0.1 } }, { setl: null }],
  [{ Subject: "Top" }, { subject: "Top" }],
  [
    { subject: "", payload: { subject: "Inner", depth: 3 } },
    { subject: "Inner", body: { depth: 3 } },
  ],
  [{ content: { subject: "Inner" } }, { subject: "Inner", body: null }],
  [{ body: "Plain words" }, { body: "Plain words" }],
  [{ findings: ["One"], payload: { depth: 3 } }, { body: { depth: 3, findings: ["One"] } }],
  [{ action_gate: "open" }, { actionGate: { status: "open", condition: null, note: null } }],
  [{ epistemic_flags: "Only one" }, { flags: ["Only one"] }],
  [
    { in_response_to: "sessions/x/from-a-001.json (T3) + to-b-002.json." },
    { inResponseTo: ["from-a-001.json", "to-b-002.json"] },
  ],
])("reads %j", (fields, expected) => {
  expect(read(fields)).toMatchObject(expected);
});

test("reads a claim as a string, or with its text under any of three names", () => {
  const { claims } = read({
    claims: [
      "One",
      { text: "Two", confidence: "0.9" },
      { claim_id: "x", claim: "Three" },
      { claim_text: "Four", independently_verified: true },
    ],
  });
  expect(claims).toMatchObject([
    { key: "c1", text: "One", confidence: null },
    { key: "c2", text: "Two", confidence: 0.9 },
    { key: "x", text: "Three", senderSaysVerified: null },
    { key: "c4", text: "Four", senderSaysVerified: true, verified: false },
  ]);
});

test.each([
  ["85%", 0.85],
  ["57 %", 0.57],
  ["85,5%", 0.855],
  ["0,85", 0.85],
  ["1,0", 1],
  ["85", null],
  ["1,000", null],
  ["120%", null],
])("a confidence of %s is %s", (confidence, expected) => {
  const [claim] = read({ claims: [{ text: "It holds", confidence }] }).claims;
  expect(claim?.confidence).toBe(expected);
  expect(claim?.caveats).toHaveLength(expected === null ? 1 : 0);
});
