import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";

test("an older budget change that is delivered late does not replace a newer halt", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("autonomy_budget", { agent_id: "heron", budget_cutoff: 3, budget_spent: 3 });
  const { all, engine } = await watching(agent.folder);
  const { commands } = servicesOn(engine);
  commands.stop();
  async function record(event) {
    const { seq } = await commands.journal.append("ana", event);
    await commands.catchUp();
    return `${seq}.0`;
  }
  const changeOf = (change) => ({
    ...{ action: "budget.changed", budgetId: all("budgets")[0].id, agent: "heron" },
    ...{ change: change.action, cutoff: change.cutoff ?? null },
    before: { spent: 3, cutoff: 10, lastAudit: null },
    deliveries: [
      {
        ...{ type: "write", agent: "heron", database: agent.database },
        write: {
          ...{ type: "budget", table: "autonomy_budget", agentNames: ["heron"] },
          ...{ form: "spent", change, at: "2026-05-04T10:00:00" },
        },
      },
    ],
  });

  const delivery = await record(changeOf({ action: "cutoff", cutoff: 10 }));
  await record({ action: "delivery.dropped", delivery, reason: "Its host is away" });
  await record(changeOf({ action: "halt" }));
  expect(all("budgets")).toMatchObject([{ held: { by: "ana" } }]);
  await record({ action: "delivery.done", delivery, outcome: "updated its budget" });
  expect(all("budgets")).toMatchObject([{ held: { by: "ana" } }]);
});
