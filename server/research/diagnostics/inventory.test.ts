import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder } from "@/testing/watching";
import { inventoryOf } from "./inventory";

test("finds and names orphans whose ids are too large for a JavaScript number", async () => {
  const { database } = createAgent(
    scratchFolder(),
    "heron",
    `PRAGMA foreign_keys = OFF;
     CREATE TABLE transport_messages (id INTEGER PRIMARY KEY);
     INSERT INTO transport_messages VALUES (9007199254740992);
     CREATE TABLE claims (id INTEGER PRIMARY KEY, transport_msg);
     INSERT INTO claims VALUES (9007199254740995, 9007199254740993);
     CREATE TABLE notes (id INTEGER PRIMARY KEY, claim REFERENCES claims);
     INSERT INTO notes VALUES (9007199254740997, 1)`,
  );
  expect((await inventoryOf(database, scratchFolder(), true)).integrity.orphans).toEqual([
    "claims row 9007199254740995 has no transport_messages row",
    "notes row 9007199254740997 has no claims row",
  ]);
});
