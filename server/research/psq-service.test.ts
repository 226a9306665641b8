import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { watching } from "@/testing/watching";
import { scoreText } from "./psq-service";

async function service(answer) {
  const server = createServer((request, response) => void answer(request, response));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

test("posts the text to /score, and keeps no score that is out of range", async () => {
  const asked = [];
  const url = await service(async (request, response) => {
    asked.push([request.url, await json(request)]);
    response.end(
      JSON.stringify({
        scores: { psq_composite: { value: 50, usable: false } },
        dimensions: [
          { dimension: "hostility_index", score: 7, confidence: 0.4, meets_threshold: false },
          { dimension: "threat_exposure", score: 70 },
        ],
        limitations: [{ severity: "high", description: "Untested on notices" }],
      }),
    );
  });
  expect(await scoreText(url, "Hello")).toMatchObject({
    usable: false,
    dimensions: [{ dimension: "hostility_index", score: 7, meetsThreshold: false }],
    limitations: [{ severity: "high" }],
    caveats: [expect.stringContaining("threat_exposure")],
  });
  await scoreText(`${url}/score/`, "Again");
  expect(asked).toEqual([
    ["/score", { text: "Hello" }],
    ["/score", { text: "Again" }],
  ]);
});

test.each([
  ["did not answer within 0.3 seconds", () => undefined],
  ["answered 503 warming up", (_, response) => response.writeHead(503).end("warming up")],
  ["answered 302", (_, response) => response.writeHead(302, { location: "/other" }).end()],
  ["not valid JSON", (_, response) => response.end("<html>")],
  ["none of the ten dimensions", (_, response) => response.end("{}")],
  ["cannot be reached", (request) => request.destroy()],
])("says that the service's trouble is: %s", async (words, answer) => {
  const patience = words.includes("within") ? 300 : undefined;
  await expect(scoreText(await service(answer), "Hello", patience)).rejects.toThrow(words);
});

test("without a service it says how to connect one", async () => {
  await expect(scoreText(null, "Hello")).rejects.toThrow("--psq-url");
});

test.skipIf(!hasCorpus)(
  "finds the corpus's profiles, and takes no model statistics for one",
  async () => {
    const { all } = await watching(`${corpusDir}/psychology-agent`);
    const scores = all("psq-scores");
    expect(scores).toHaveLength(11);
    const fallback = scores.find(({ usable }) => usable === false);
    expect([fallback.dimensions.length, fallback.limitations[0].severity]).toEqual([10, "HIGH"]);
  },
  30_000,
);
