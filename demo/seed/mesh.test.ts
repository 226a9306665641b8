import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { sessionFile } from "@/demo/folder/folder";
import { seededRandom } from "@/demo/random";
import { AGENT_IDS, AGENTS } from "@/demo/story/agents";
import { DECISIONS } from "@/demo/story/decisions";
import { testFolder, testMesh } from "@/demo/test-mesh";
import { DAY, MINUTE } from "@/lib/time/moment";
import { seedMesh } from "./mesh";

const TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table'";

describe("the seeded mesh", () => {
  it("has rows in every table, and no half-written or open files", () => {
    const { state, local, files } = testMesh();
    const newer = AGENT_IDS.filter((agent) => AGENTS[agent].generation === "newer");
    const empty = [state, local].flatMap((query) =>
      query("lantern", TABLES).filter(({ name }) =>
        newer.every((agent) => query(agent, `SELECT 1 FROM ${name}`).length === 0),
      ),
    );
    expect(empty).toEqual([]);
    expect(files().filter((file) => /(\.tmp|-wal|-shm) /.test(file))).toEqual([]);
    expect(state("ballast", TABLES)).toContainEqual({ name: "trust_budget" });
  });

  it("gives each row a file, each reply its original, and each message a time in five weeks", () => {
    const { demo, state } = testMesh();
    const inFolder = (agent: string, session: unknown, name: unknown) =>
      path.join(demo.meshDir, agent, sessionFile(String(session), String(name)));
    const ages = AGENT_IDS.flatMap((agent) =>
      state(agent, "SELECT * FROM transport_messages").map((row) => {
        const file = JSON.parse(
          readFileSync(inFolder(agent, row.session_name, row.filename), "utf8"),
        );
        expect(file.subject).toBe(row.subject);
        if (file.in_response_to !== null) {
          const copies = AGENT_IDS.map((each) =>
            inFolder(each, row.session_name, file.in_response_to),
          );
          expect(copies.some((copy) => existsSync(copy))).toBe(true);
        }
        return (demo.clock() - Date.parse(file.timestamp)) / DAY;
      }),
    );
    expect(Math.min(...ages)).toBeGreaterThan(0);
    expect(Math.round(Math.max(...ages))).toBe(35);
  });

  it.each([
    ["2031-05-14T03:00:00Z", 2],
    ["2031-05-17T12:30:00Z", 3],
    ["2031-12-31T23:59:00Z", 4],
  ])("at %s has one blocked agent and two requests with time to spare", (start, seed) => {
    const { demo, local } = testMesh(start, seed);
    expect(local("ballast", "SELECT consecutive_blocks n FROM trust_budget")).toEqual([{ n: 2 }]);

    const waiting = AGENT_IDS.flatMap((agent) => {
      const table = agent === "ballast" ? "active_gates" : "pending_handoffs";
      return local(agent, `SELECT * FROM ${table} WHERE status = 'waiting'`);
    });
    expect(waiting).toMatchObject([
      { sending_agent: "nautilus", receiving_agent: "human", session_name: "kettle-descent" },
      { sending_agent: "coral", receiving_agent: "human", session_name: "nursery-release" },
    ]);
    for (const gate of waiting) {
      expect(Date.parse(`${gate.timeout_at}Z`)).toBeGreaterThan(demo.clock() + 45 * MINUTE);
    }
    expect(
      local("nautilus", "SELECT 1 FROM pending_handoffs WHERE status = 'timed-out'"),
    ).toHaveLength(1);
  });

  it("derives each decision only from earlier ones", () => {
    const unknown = DECISIONS.flatMap(([, , , , parents], index) =>
      parents.filter((parent) => !DECISIONS.slice(0, index).some(([, , key]) => key === parent)),
    );
    expect(unknown).toEqual([]);
  });

  it("replaces an earlier demo, and is the same for the same seed", () => {
    const { demo, state } = testMesh();
    const first = state("echo", "SELECT message_cid FROM transport_messages");
    seedMesh(demo.meshDir, demo.clock(), seededRandom(1));
    expect(state("echo", "SELECT message_cid FROM transport_messages")).toEqual(first);
  });

  it("leaves alone a real agent that has one of its names", () => {
    const meshDir = testFolder();
    const database = path.join(meshDir, "echo", "state.db");
    mkdirSync(path.dirname(database));
    writeFileSync(database, "precious");
    expect(() => seedMesh(meshDir, 0, seededRandom(1))).toThrow(/not the demo's own/);
    expect(readFileSync(database, "utf8")).toBe("precious");
  });
});
