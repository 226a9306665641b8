import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { groupBy } from "@/lib/data/groups";
import { root } from "./root.js";

const EXPORT = /^export (?:async )?(?:function\*?|const|interface|type|class) (\w+)/gm;

function exportsIn(folder: string) {
  return readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => /(?<!\.test)\.tsx?$/.test(name))
    .flatMap((name) => {
      const file = join(folder, name);
      const matches = readFileSync(join(root, file), "utf8").matchAll(EXPORT);
      // A schema and its type share a name.
      return [...new Set([...matches].map(([, name]) => name))].map((name) => ({ name, file }));
    });
}

test("no two files export the same name, so a search for one finds one thing", () => {
  const exported = ["components", "hook", "lib", "server"].flatMap(exportsIn);
  expect(exported).toContainEqual({ name: "groupBy", file: join("lib", "data", "groups.ts") });
  const byName = groupBy(exported, ({ name }) => name);
  expect([...byName.values()].filter((places) => places.length > 1)).toEqual([]);
});
