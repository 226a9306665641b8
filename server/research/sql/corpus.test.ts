import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { READY_MADE } from "@/lib/sql/ready-made";
import { parametersIn } from "@/lib/sql/statement";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { SQLITE_SHELL } from "@/testing/programs";
import { querying } from "@/testing/querying";
import { scratchFolder, watching } from "@/testing/watching";
import { runSql } from "./console";

const GIVEN: Record<string, string> = {
  thread: "plan9-consensus",
  facet: "law",
  decision: "calibration-deploy-timing",
};

test.skipIf(!hasCorpus || !SQLITE_SHELL)(
  "on the corpus, every ready-made query gives what the sqlite3 shell gives",
  { timeout: 60_000 },
  async () => {
    const database = join(scratchFolder(), "psychology.db");
    copyFileSync(join(corpusDir, "psychology-agent/state.db"), database);
    const asker = querying(await watching(database));

    for (const { sql, name } of READY_MADE.filter(({ over }) => over === "agent")) {
      const cases: (typeof GIVEN)[] = parametersIn(sql).length > 0 ? [{}, GIVEN] : [{}];
      for (const given of cases) {
        const params = Object.fromEntries(
          parametersIn(sql).map((each) => [each, given[each] ?? null]),
        );
        const settings = Object.entries(given).map(
          ([key, value]) => `.param set :${key} '${value}'`,
        );
        const input = [".mode json", ...settings, `${sql};`].join("\n");
        const expected = JSON.parse(execFileSync(SQLITE_SHELL!, [database], { input }).toString());

        const { columns, rows } = await runSql(asker, { sql, params, agent: "psychology" });
        expect(rows.length, name).toBeGreaterThan(1);
        expect(columns, name).toEqual(Object.keys(expected[0]));
        expect(rows, name).toEqual(expected.map(Object.values));
      }
    }
  },
);
