import { expect, test } from "vitest";
import { MASK } from "@/lib/text/mask";
import { matchesRequest } from "./requests";

test.each([
  ["production deploy", "Deploy to production?", true],
  ["deploy", "Redeploy it?", false],
  ["删除", "请删除旧的数据", true],
  ["deploy", "请deploy到生产环境", true],
  ["删除", "除了删掉", false],
  ["release 2.1", "Release 1.2", false],
  ["release 2.1", "Is 2.1 fit to release?", true],
  ["dry-run", "Run it while the deck is dry", false],
  ["secret masked", `Use the token ${MASK}?`, true],
  ["--dry-run,tides", "Tides: a dry run.", true],
])("a rule on the words %j and the subject %j: %s", (words, subject, matches) => {
  const request = { toolCall: false, type: "request", session: "tides", subject };
  expect(matchesRequest({ type: null, session: null, words }, request, null)).toBe(matches);
});
