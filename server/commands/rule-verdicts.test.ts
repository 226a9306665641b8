import { expect, test } from "vitest";
import { BatchBody, DecisionBody } from "@/lib/api/commands";
import { RuleBody } from "@/lib/rules/model";
import { DAY } from "@/lib/time/moment";
import { openKeyring } from "@/server/api/auth/keyring";
import { previewRequestRule } from "@/server/queries/request-rules";
import { createAgent } from "@/testing/agent-folder";
import { ask, messagesSentTo } from "@/testing/asking";
import { overtakeNextAppend } from "@/testing/overtake";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { decideBatch } from "./batch";
import { nameAgent } from "./naming";
import { planFor } from "./plan";
import { reporterFor } from "./reporter";
import { addRule, removeRule } from "./rules";
import { twoOperatorsFor } from "./two-operators";
import { giveVerdict } from "./verdict";
import { verdictTargetOf } from "./verdict-target";

async function setUp(prepare) {
  const agent = createAgent(scratchFolder(), "heron");
  const propose = (session, subject, fields = {}) =>
    agent.message(session, "from-heron-001.json", {
      to: "human",
      message_type: "proposal",
      subject,
      ...fields,
    });
  prepare({ agent, propose });
  const mesh = await watching(agent.folder);
  const { commands } = servicesOn(mesh.engine);
  const until = new Date(Date.now() + DAY).toISOString();
  const request = (subject) => mesh.all("approvals").find((each) => each.subject.includes(subject));
  return {
    ...{ agent, propose, mesh, commands, request },
    add: (rule) => addRule(commands, "ana", RuleBody.parse({ until, ...rule })),
    statuses: () =>
      Object.fromEntries(mesh.all("approvals").map((each) => [each.session, each.status])),
    decide: (actor, subject, body = {}) =>
      giveVerdict(
        commands,
        actor,
        "approvals",
        request(subject).id,
        DecisionBody.parse({ verdict: "approve", cid: request(subject).cid, ...body }),
      ),
  };
}

test("a rule approves what it previewed, names itself, and leaves the critical and the hidden", async () => {
  const { agent, propose, mesh, add, statuses, request } = await setUp(({ propose }) => {
    propose("critical", "Rotate logs now", { message_type: "escalation", severity: "critical" });
    propose("hidden", "Rotate the logs", { body: "Only\u{e0041}\u{e0042} those" });
    propose("other", "Rotate the keys", { body: "No catalogs" });
    propose("kept", "Rotate the audit logs");
    propose("plain", "Rotate", { body: { what: ["Old LOGS."] } });
  });
  const query = new URLSearchParams({ action: "allow", words: "logs rotate" });
  expect(previewRequestRule(mesh.engine.views.full.reader, query)).toMatchObject({
    examined: 5,
    total: 4,
    pending: 2,
    exempt: 2,
  });
  await add({ action: "ask", request: { session: "ke*" } });
  await add({ action: "ask", agent: "ibis", request: {} });
  expect(previewRequestRule(mesh.engine.views.full.reader, query).pending).toBe(1);
  await add({ action: "allow", agent: "ibis", request: {} });
  const { id } = await add({ action: "allow", agent: "heron", request: { words: "logs rotate" } });
  await expect.poll(() => statuses().plain).toBe("approved");
  propose("later", "Rotate more logs");
  await expect.poll(statuses).toEqual({
    ...{ critical: "pending", hidden: "pending", other: "pending", kept: "pending" },
    ...{ plain: "approved", later: "approved" },
  });
  const by = `ana's rule ${id.slice(0, 8)}`;
  await expect.poll(() => request("more").outcome.summary).toBe(`Approved by ${by}`);
  await expect
    .poll(() => Object.values(messagesSentTo(agent, "later")))
    .toMatchObject([
      {
        payload: {
          verdict: "APPROVE",
          decided_by: by,
          reason: expect.stringContaining("logs rotate"),
        },
      },
    ]);
});

test("a rule releases no gate by a denial, nor another request's gate, and acts once when two servers apply it", async () => {
  const { propose, mesh, add, statuses } = await setUp(({ agent }) => {
    ask(agent, 1);
    ask(agent, 2, { subject: "Paint the buoy" });
  });
  servicesOn(mesh.engine);
  const query = new URLSearchParams({ action: "allow", words: "paint" });
  const preview = previewRequestRule(mesh.engine.views.full.reader, query);
  expect(preview).toMatchObject({ total: 1, pending: 0, exempt: 1 });
  await add({ action: "deny", request: { words: "move" } });
  await add({ action: "allow", request: { words: "paint" } });
  propose("free", "Move the boat");
  await expect.poll(() => statuses().free).toBe("denied");
  // The delivered file can be indexed before the journal's entry is.
  await expect.poll(() => mesh.total("audit", "action=verdict.given")).toBe(1);
  expect(mesh.total("approvals", "status=pending")).toBe(2);
});

test("a rule decides a request once the other gate that held it back has closed", async () => {
  const { agent, propose, add, request, statuses } = await setUp(({ agent }) => {
    ask(agent, 1);
    ask(agent, 2, { subject: "Paint the buoy" });
  });
  await add({ action: "allow", request: { words: "paint" } });
  propose("later", "Paint the boat", { timestamp: "2026-05-05T10:00:00Z" });
  await expect.poll(() => statuses().later).toBe("approved");
  expect(request("buoy").status).toBe("pending");
  agent.exec("UPDATE pending_handoffs SET status = 'timed-out' WHERE gate_id = 'gate-1'");
  await expect.poll(() => request("buoy").status).toBe("approved");
});

test("a rule follows a merge to the requests that already wait", async () => {
  const { propose, add, commands, statuses } = await setUp(({ propose }) =>
    propose("yard", "Wipe it", { to: ["human", "ibis"] }),
  );
  await add({ action: "deny", agent: "ibis", request: { words: "wipe" } });
  await add({ action: "deny", request: { words: "sell" } });
  propose("later", "Sell it", { timestamp: "2026-05-05T10:00:00Z" });
  await expect.poll(statuses).toEqual({ yard: "pending", later: "denied" });
  await nameAgent(commands, "ana", "ibis", { action: "merge", other: "heron" });
  await expect.poll(() => statuses().yard).toBe("denied");
});

test("a preview counts every waiting request, also those before the latest thousand", async () => {
  const { mesh } = await setUp(({ agent }) => {
    const rows = Array.from({ length: 1001 }, (_, n) => ({
      ...{ session_name: "yard", filename: `${n}.json`, turn: n, subject: `Buoy ${n}` },
      ...{ message_type: "proposal", from_agent: "heron", to_agent: "human" },
    }));
    agent.insert("transport_messages", ...rows);
  });
  const query = new URLSearchParams({ action: "allow" });
  const preview = previewRequestRule(mesh.engine.views.full.reader, query);
  expect(preview).toMatchObject({ examined: 1000, pending: 1001 });
});

test("two different operators must approve the same thing, and one can deny", async () => {
  const { agent, commands, add, decide, request } = await setUp(({ propose }) => {
    propose("sell", "Sell the boat");
    propose("sink", "Sink the boat");
  });
  await add({ action: "ask", twoOperators: true, request: { words: "boat" } });
  await add({ action: "allow", request: {} });
  expect(await decide("ana", "Sell")).toEqual({
    failure: expect.stringContaining("second operator"),
  });
  await expect(decide("ana", "Sell")).rejects.toThrow("a different operator");
  await expect(decide("bo", "Sell", { verdict: "reply", reason: "Go on" })).rejects.toThrow(
    "two operators",
  );
  await expect(
    decideBatch(commands, "bo", BatchBody.parse({ verdict: "approve", items: [request("Sink")] })),
  ).rejects.toThrow("two operators");

  await decide("bo", "Sell", { conditions: "Keep the oars" });
  const wording = { actor: "ana", verdict: "approve", reason: null } as const;
  expect(
    planFor(commands, verdictTargetOf(commands, "approvals", request("Sell").id), wording)
      .twoOperators,
  ).toMatchObject({
    firstBy: "bo",
    conditions: ["Keep the oars"],
  });
  expect(messagesSentTo(agent, "sell")).toEqual({});
  await decide("ana", "Sell", { conditions: "Keep the oars" });
  expect(request("Sell").outcome.summary).toBe("Approved with conditions by bo and ana");
  expect(Object.values(messagesSentTo(agent, "sell"))).toMatchObject([
    { payload: { decided_by: "bo and ana" } },
  ]);

  await decide("ana", "Sink", { verdict: "deny", reason: "No" });
  expect(request("Sink").status).toBe("denied");
});

test.each(["revoke", "signOutPerson"])("%s cancels only that one's approval", async (end) => {
  const { add, commands, decide, statuses } = await setUp(({ propose }) => {
    propose("sell", "Sell the boat");
    propose("sink", "Sink the boat");
  });
  await add({ action: "ask", twoOperators: true, request: { words: "boat" } });
  const keyring = openKeyring(commands.journal);
  if (end === "revoke") await keyring.create("ana", "cy", "operator");
  else await keyring.signInPerson("cy", "operator", 3_600_000);
  await decide("cy", "Sell");
  await decide("ana", "Sink");
  await keyring[end]("ana", "cy");
  await decide("bo", "Sell");
  await decide("bo", "Sink");
  expect(statuses()).toEqual({ sell: "pending", sink: "approved" });
});

test("a denial in a batch cancels a first approval, as a denial by itself does", async () => {
  const { add, commands, decide, request } = await setUp(({ propose }) =>
    propose("sell", "Sell the boat"),
  );
  await add({ action: "ask", twoOperators: true, request: { words: "boat" } });
  const firstApprover = () =>
    twoOperatorsFor(commands, verdictTargetOf(commands, "approvals", request("Sell").id)).firstBy;
  await decide("ana", "Sell");
  expect(firstApprover()).toBe("ana");
  const denial = BatchBody.parse({ verdict: "deny", reason: "No", items: [request("Sell")] });
  await decideBatch(commands, "bo", denial);
  // If the denial's delivery is given up, the request is open again and must need two approvals.
  expect(firstApprover()).toBeNull();
});

test("a held tool call can need two operators, and then cannot be allowed by one", async () => {
  const { mesh, add, decide, request } = await setUp(() => undefined);
  const { id: ruleId } = await add({
    action: "ask",
    twoOperators: true,
    tool: "Bash",
    pattern: "git push*",
  });
  const call = {
    tool: "Bash",
    input: { command: "cd a && git push" },
    cwd: null,
    session: "s",
    callId: "1",
    ruleId,
    why: "",
    matched: null,
  };
  await reporterFor(mesh.engine, "heron", () => undefined).hold({
    id: crypto.randomUUID(),
    call,
    seconds: 600,
  });
  await expect(add({ action: "allow", tool: "Bash", overrides: ruleId })).rejects.toThrow(
    "cannot be overridden",
  );
  await decide("ana", "git push");
  expect(request("git push").status).toBe("pending");
  await decide("bo", "git push");
  expect(request("git push").status).toBe("approved");
});

test.each([
  [{ action: "allow", request: {}, until: null }, "needs an expiry"],
  [{ action: "allow" }, 'either a "tool" or a "request"'],
  [{ action: "allow", request: { words: "?!" } }, "no letter or digit"],
  [{ action: "allow", request: {}, twoOperators: true }, 'Only an "ask" rule'],
])("the rule %j is refused", async (rule, why) => {
  const { add } = await setUp(() => undefined);
  await expect(add(rule)).rejects.toThrow(why);
});

test("a rule leaves a request that was deferred to a person, after the deferral too", async () => {
  const { add, decide, propose, statuses } = await setUp(({ propose }) =>
    propose("held", "Wipe it"),
  );
  await decide("ana", "Wipe it", { verdict: "defer", until: new Date(Date.now() + 2000).toJSON() });
  await add({ action: "allow", request: { words: "wipe" } });
  await expect.poll(() => statuses().held).toBe("pending");
  propose("later", "Wipe more", { timestamp: "2026-05-05T10:00:00Z" });
  await expect.poll(statuses).toEqual({ held: "pending", later: "approved" });
});

test("a merge that would widen an approving rule is refused", async () => {
  const { add, commands } = await setUp(({ agent }) =>
    agent.message("s", "a.json", { to: "ibis" }),
  );
  const merge = () => nameAgent(commands, "ana", "heron", { action: "merge", other: "ibis" });
  const { id } = await add({ action: "allow", agent: "ibis", request: { words: "wipe" } });
  await expect(merge()).rejects.toThrow("would widen the rule");
  await removeRule(commands, "ana", id);
  await merge();
});

test("keeping two agents apart widens no rule, so it is not refused", async () => {
  const { add, commands, mesh } = await setUp(({ agent }) =>
    agent.message("s", "a.json", { to: "ibis" }),
  );
  await add({ action: "allow", agent: "ibis", request: { words: "wipe" } });
  await nameAgent(commands, "ana", "heron", { action: "keep-apart", other: "ibis" });
  expect(mesh.total("audit", "action=agent.named")).toBe(1);
});

test("a merge is refused if an approving rule is added just before it is recorded", async () => {
  const { add, commands } = await setUp(({ agent }) =>
    agent.message("s", "a.json", { to: "ibis" }),
  );
  void overtakeNextAppend(commands.journal, () =>
    add({ action: "allow", agent: "ibis", request: { words: "wipe" } }),
  );
  await expect(
    nameAgent(commands, "bo", "heron", { action: "merge", other: "ibis" }),
  ).rejects.toThrow("would widen the rule");
});

test.each([
  ["removes the rule", ({ commands }, id) => removeRule(commands, "bo", id)],
  ["defers the request", ({ decide }) => decide("bo", "Wipe", { verdict: "defer" })],
  ["adds a rule that asks", ({ add }) => add({ action: "ask", request: {} })],
  ["requires two operators", ({ add }) => add({ action: "ask", twoOperators: true, request: {} })],
])("a rule records nothing if an operator %s just before", async (_, rival) => {
  const given = await setUp(() => undefined);
  const { id } = await given.add({ action: "allow", request: { words: "wipe" } });
  const rulesEntry = overtakeNextAppend(given.commands.journal, () => rival(given, id));
  given.propose("yard", "Wipe it");
  expect(await rulesEntry).toBeNull();
});

test("a verdict is refused if its request is answered by hand just before it is recorded", async () => {
  const { agent, decide, statuses, commands } = await setUp(({ propose }) =>
    propose("yard", "Wipe it"),
  );
  void overtakeNextAppend(commands.journal, async () => {
    agent.message("yard", "from-human-001.json", {
      ...{ from: "human", to: "heron", turn: 2, timestamp: new Date().toISOString() },
      ...{ message_type: "response", in_response_to: "from-heron-001.json", subject: "Keep it" },
    });
    await expect.poll(() => statuses().yard).toBe("answered");
  });
  await expect(decide("ana", "Wipe it")).rejects.toThrow("It is already answered");
});

test("of two operators who add the same rule at once, the second is told of the first", async () => {
  const { commands, add } = await setUp(() => undefined);
  const rule = { action: "ask", tool: "Bash", pattern: "git push*", until: null };
  void overtakeNextAppend(commands.journal, () => addRule(commands, "ben", RuleBody.parse(rule)));
  await expect(add(rule)).rejects.toThrow("ben has already added that rule.");

  await add({ ...rule, agent: "heron" });
  await expect(add({ ...rule, agent: "Heron" })).rejects.toThrow("already added that rule.");
  await add({ ...rule, action: "deny" });
  await removeRule(commands, "ana", commands.rules.inForceFor("ibis")[0].id);
  await add(rule);
  expect(commands.rules.inForceFor("heron")).toHaveLength(3);
});
