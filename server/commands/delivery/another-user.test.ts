import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { causeOf } from "@/server/platform/errors";
import { createAgent } from "@/testing/agent-folder";
import { rowsFromHuman } from "@/testing/asking";
import { asUser, CAN_SWITCH_USERS } from "@/testing/unix-users";
import { scratchFolder } from "@/testing/watching";
import { deliverLocally } from "./local";
import { writeOperatorMessage } from "./operator-message";
import { writeQueue } from "./write-queue";

const AGENT = { uid: 61001, gid: 61001 };
const USERS = {
  root: { uid: 0, gid: 0 },
  "a user whose main group is the agent's": { uid: 61002, gid: AGENT.gid },
  "a user who is also in the agent's group": { uid: 61002, gid: 61002, groups: [AGENT.gid] },
};

/** An agent and a run directory that belong to AGENT, unless the run directory is like `/tmp`. */
function agentWith({ folders = 0o2775, database = 0o664, isRunDirSticky = false }) {
  const parent = scratchFolder();
  chmodSync(dirname(parent), 0o755);
  const agent = createAgent(parent, "scout");
  const [sessions, runDir] = [join(agent.folder, "transport/sessions"), join(parent, "run")];
  for (const folder of [sessions, runDir]) mkdirSync(folder, { recursive: true });
  const owned = isRunDirSticky ? [agent.folder] : [agent.folder, runDir];
  execFileSync("chown", ["-R", `${AGENT.uid}:${AGENT.gid}`, ...owned]);
  for (const folder of [agent.folder, sessions]) chmodSync(folder, folders);
  chmodSync(runDir, isRunDirSticky ? 0o1777 : 0o775);
  chmodSync(agent.database, database);

  const message = {
    ...{ session_id: "new", thread_id: "new", turn: 1, timestamp: "2026-05-04T10:00:00Z" },
    ...{ message_type: "request", subject: "Report", verdict_id: "directive-1" },
  };
  const place = { agent: agent.id, folder: agent.folder, database: agent.database, runDir };
  const deliverAs = (user) =>
    asUser(user, () =>
      writeOperatorMessage(
        { type: "letter", ...place, number: 1, message },
        { publicKey: "", sign: (unsigned) => unsigned },
        writeQueue(),
      ),
    );

  /** The steps of an agent's cycle, any of which would end the sync script if it failed. */
  const runCycle = () =>
    asUser(AGENT, () => {
      rmSync(join(runDir, "sync-wake-scout"), { force: true });
      readFileSync(join(sessions, "new/from-human-001.json"));
      writeFileSync(join(sessions, "new/from-scout-001.json"), "{}");
      agent.exec("CREATE TABLE notes (text)");
    });
  return { agent, runDir, deliverAs, runCycle };
}

describe.runIf(CAN_SWITCH_USERS).for(Object.entries(USERS))("when run as %s", ([, user]) => {
  test("a message reaches an agent of another user, who can answer it", async () => {
    const { agent, runDir, deliverAs, runCycle } = agentWith({});
    expect(await deliverAs(user)).toContain("touched the wake file");
    expect(readdirSync(runDir)).toEqual(["sync-wake-scout"]);
    await runCycle();
    expect(rowsFromHuman(agent)).toHaveLength(1);
  });

  test("no wake file is left where the agent could not remove it", async () => {
    const { runDir, deliverAs, runCycle } = agentWith({ isRunDirSticky: true });
    expect(await deliverAs(user)).toContain("left no wake file");
    expect(readdirSync(runDir)).toEqual([]);
    await runCycle();
  });
});

test.runIf(CAN_SWITCH_USERS).for([
  ["only its owner may write to it", { database: 0o644 }],
  ["its logs would be in a group that the agent is not in", { folders: 0o775 }],
])("a database is not opened if %s", async ([, modes]) => {
  const { agent, deliverAs, runCycle } = agentWith(modes);
  await expect(deliverAs(USERS["a user who is also in the agent's group"])).rejects.toThrow(
    "could lock the agent out",
  );
  expect(readdirSync(agent.folder).filter((name) => name.startsWith("state.db-"))).toEqual([]);
  await runCycle();
});

test.runIf(CAN_SWITCH_USERS)("a database that was read-only takes writes afterwards", async () => {
  const { agent, deliverAs, runCycle } = agentWith({ database: 0o444 });
  await expect(deliverAs(AGENT)).rejects.toThrow("it is read-only");
  chmodSync(agent.database, 0o644);
  await runCycle();
});

test.runIf(CAN_SWITCH_USERS)(
  "a resume says why it cannot remove the agent's own pause",
  async () => {
    const { runDir } = agentWith({ isRunDirSticky: true });
    await asUser(AGENT, () => writeFileSync(join(runDir, "mesh-pause"), ""));
    const resume = { type: "pause", runDir, filenames: ["mesh-pause"], content: null };
    await expect(
      asUser(USERS["a user whose main group is the agent's"], () => deliverLocally(resume)),
    ).rejects.toSatisfy((error) => causeOf(error) === "permission denied");
  },
);
