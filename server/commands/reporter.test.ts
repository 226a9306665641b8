import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BreakerBody, DecisionBody } from "@/lib/api/commands";
import { DirectiveBody } from "@/lib/api/directives";
import { authoriseReporter } from "@/server/api/auth/reporters";
import { servicesOn } from "@/testing/serving";
import { watching } from "@/testing/watching";
import { planDirective, sendDirective } from "./directive";
import { answerHook } from "./hooks";
import { reporterFor } from "./reporter";
import { giveVerdict } from "./verdict";

async function setUp(settings = {}) {
  const mesh = await watching([], settings);
  const services = servicesOn(mesh.engine);
  const key = await services.authenticator.keyring.create("ana", "wren", "reporter");
  const header = (name) => (name === "authorization" ? `Bearer ${key}` : null);
  const reporter = await authoriseReporter(services, header);
  return {
    ...{ mesh, services, reporter },
    wait: (id, seconds) => reporter.awaitVerdict(id, seconds, new AbortController().signal),
    decide: ({ id, cid }, body, actor = "ana") =>
      giveVerdict(services.commands, actor, "approvals", id, DecisionBody.parse({ cid, ...body })),
  };
}

test("the note on a deferral is not given to the agent", async () => {
  const { mesh, reporter, wait, decide } = await setUp();
  const { id } = await reporter.ask({ subject: "Move" });
  await decide(mesh.all("approvals")[0], { verdict: "defer", reason: "I distrust it" });
  expect(await wait(id, 0)).toMatchObject({ status: "deferred", reason: null });
});

test("a message that asks the human, and its repeat, get their verdict as a request does", async () => {
  const { mesh, reporter, wait, decide } = await setUp();
  for (const id of ["first", "again"])
    await reporter.post({ id, subject: "Move", type: "escalation", to: ["human"] });
  await reporter.post({ id: "news", subject: "Moved" });
  expect(await wait("again", 0)).toMatchObject({ status: "pending" });
  await decide(mesh.all("approvals")[0], { verdict: "deny", reason: "Stay" });
  for (const id of ["first", "again"])
    expect(await wait(id, 50)).toMatchObject({
      status: "denied",
      answer: { subject: "Denied: Move" },
    });
  await expect(wait("news", 0)).rejects.toMatchObject({ status: 404 });
});

test("a wait that is open when its key is revoked gets no answer", async () => {
  const { mesh, services, reporter, wait, decide } = await setUp();
  const { id } = await reporter.ask({ subject: "Move" });
  const waiting = wait(id, 60).catch((error: unknown) => error);
  await services.authenticator.keyring.revoke("ana", "wren");
  await decide(mesh.all("approvals")[0], { verdict: "approve" });
  expect(await waiting).toMatchObject({ status: 401 });
});

test("an operator is warned that an agent whose key is revoked cannot fetch a message", async () => {
  const { services, reporter } = await setUp();
  const { keyring } = services.authenticator;
  const warnings = () =>
    planDirective(services.commands, "ana", { to: ["wren"], session: null }).warnings;
  await reporter.heartbeat({});
  expect(warnings()).toEqual([]);
  await keyring.revoke("ana", "wren");
  expect(warnings()).toEqual([
    "The key of wren is revoked, so it cannot fetch this without a new one.",
  ]);
  await keyring.create("ana", "wren", "reporter");
  expect(warnings()).toEqual([]);
});

test("an operator is warned that a hook fetches no directive", async () => {
  const { mesh, services, reporter } = await setUp();
  const warnings = () =>
    planDirective(services.commands, "ana", { to: ["wren"], session: null }).warnings;
  await reporter.ask({ subject: "Move" });
  answerHook(services.commands, "wren", { session: null, installedAt: new Date().toISOString() });
  await expect.poll(warnings).toEqual([expect.stringContaining("its hook fetches no directive")]);
  await reporter.heartbeat({});
  await mesh.engine.catchUp();
  expect(warnings()).toEqual([]);
});

test("while five operators decide, every agent that waits gets its own verdict", async () => {
  const { mesh, reporter, wait, decide } = await setUp();
  const numbers = Array.from({ length: 100 }, (_, n) => String(n));
  await Promise.all(numbers.map((id) => reporter.ask({ id, subject: id })));
  const waits = numbers.map((id) => wait(id, 50));
  const verdictOn = (subject) => (Number(subject) % 2 ? "deny" : "approve");
  const queue = mesh.all("approvals");
  await Promise.all(
    ["a", "b", "c", "d", "e"].map(async (actor) => {
      for (let next = queue.pop(); next; next = queue.pop())
        await decide(next, { verdict: verdictOn(next.subject), reason: "Mine" }, actor);
    }),
  );
  expect((await Promise.all(waits)).map(({ status, verdict }) => [status, verdict])).toEqual(
    numbers.map((id) => [Number(id) % 2 ? "denied" : "approved", verdictOn(id)]),
  );
});

test("an agent reads paused only once it has been told", async () => {
  const { mesh, services, reporter } = await setUp();
  await reporter.heartbeat({});
  await services.commands.breaker.set("ana", BreakerBody.parse({ paused: true }));
  await expect.poll(() => mesh.all("agents")).toMatchObject([{ pauseEffect: "unconfirmed" }]);
  expect(await reporter.heartbeat({})).toEqual({ paused: true });
  await expect.poll(() => mesh.all("agents")).toMatchObject([{ status: "paused" }]);

  // A further pause does not undo what it has been told.
  await services.commands.breaker.set("ana", BreakerBody.parse({ paused: true, agent: "wren" }));
  await mesh.engine.catchUp();
  expect(mesh.total("pauses")).toBe(2);
  expect(mesh.all("agents")).toMatchObject([{ status: "paused" }]);
});

test("each key of a merged agent gets a directive once", async () => {
  const { services, reporter } = await setUp({ aliases: { jenny: "wren" } });
  const other = reporterFor(services.engine, "jenny", () => undefined);
  for (const each of [reporter, other]) await each.heartbeat({});
  const body = DirectiveBody.parse({ to: ["wren"], subject: "Sound the bay" });
  const { id } = await sendDirective(services.commands, "ana", body);
  for (const each of [reporter, other]) {
    expect(await each.heartbeat({})).toMatchObject({ directives: 1 });
    expect(await each.directives()).toMatchObject({ items: [{ id }] });
  }
});

test.for([
  ["wren", true],
  ["Troglodytes", true],
  ["jenny", true],
  ["heron", false],
])("a heartbeat and a hook agree on a pause file for %s", async ([name, paused]) => {
  const aliases = { wren: "troglodytes", jenny: "troglodytes" };
  const { mesh, services, reporter } = await setUp({ aliases });
  writeFileSync(join(mesh.settings.runDir, `sync-pause-${name}`), "");
  await expect.poll(() => mesh.total("pauses")).toBe(1);
  expect(await reporter.heartbeat({})).toEqual({ paused });
  const { stop } = answerHook(services.commands, "wren", { session: null, installedAt: null });
  expect(stop !== null).toBe(paused);
});
