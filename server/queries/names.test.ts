import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { apiOn } from "@/testing/api";
import { scratchFolder, watching } from "@/testing/watching";

test.each([
  ["runs?", "total"],
  ["usage?", "calls"],
  ["rules/preview?", "total"],
  ["rules/preview-requests?words=Release&", "total"],
  ["history/changes?kind=approvals&", "total"],
])("%s finds an agent by any of its names", async (route, figure) => {
  const { call } = await apiOn((await watching([], { aliases: { jenny: "wren" } })).engine);
  const { key } = (await call("POST keys", { name: "wren", role: "reporter" })).json;
  const logRecords = ["api_request", "tool_result"].map((eventName) => ({
    eventName,
    timeUnixNano: "1779271500000000000",
    attributes: [{ key: "session.id", value: { stringValue: "tide" } }],
  }));
  await call("POST /v1/logs", { resourceLogs: [{ scopeLogs: [{ logRecords }] }] }, key);
  await call("POST agent/requests", { subject: "Release 2.1" }, key);

  const found = [];
  for (const name of ["wren", "Wren", "jenny", "heron"])
    found.push((await call(`GET ${route}agent=${name}`)).json[figure]);
  expect(found).toEqual([1, 1, 1, 0]);
});

test("a lineage takes its agent by any name", async () => {
  const wren = createAgent(scratchFolder(), "wren");
  wren.insert("decision_chain", { decision_key: "keep-cores" });
  const { call } = await apiOn(
    (await watching(wren.folder, { aliases: { jenny: "wren" } })).engine,
  );
  const statuses = [];
  for (const name of ["wren", "Wren", "jenny", "heron"])
    statuses.push((await call(`GET lineage?decision=keep-cores&agent=${name}`)).status);
  expect(statuses).toEqual([200, 200, 200, 404]);
});

test("observed changes are found under both names once two agents are merged", async () => {
  const { call } = await apiOn((await watching([])).engine);
  for (const name of ["wren", "jenny"]) {
    const { key } = (await call("POST keys", { name, role: "reporter" })).json;
    await call("POST agent/requests", { subject: `Release ${name}` }, key);
  }
  await call("POST agents/jenny/naming", { action: "merge", other: "wren" });
  for (const name of ["wren", "jenny"]) {
    const { items } = (await call(`GET history/changes?kind=approvals&agent=${name}`)).json;
    expect(new Set(items.map(({ agent }) => agent))).toEqual(new Set(["wren", "jenny"]));
  }
});
