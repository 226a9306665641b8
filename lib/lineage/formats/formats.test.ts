import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { recoverGraph } from "@/lib/lineage/recover";
import { decision } from "@/testing/decisions";
import { asMarkdown } from "./markdown";
import { asMermaid } from "./mermaid";
import { asProv } from "./prov";
import { asSvg } from "./svg";

const ORIGIN = "http://localhost:3000";
const AWKWARD = '"]\n# <script>a</script> ![b](http://x.example) www.x.example *c* `d` %%\u0001';
const lineage = {
  ...recoverGraph([
    decision(AWKWARD, "", { id: "1", agent: "a b:c" }),
    decision("end", "Derives from: <b>tides</b> www.x.example", {
      id: "2",
      agent: "a b:c",
      derivesFrom: AWKWARD,
    }),
  ]),
  traces: [],
};

test("in SVG an agent's words are text", () => {
  const svg = asSvg(lineage);
  expect(svg).toContain("&#60;script&#62;");
  expect(svg).not.toContain("<script");
  expect(svg).not.toContain("\u0001");
});

test("in Mermaid they stay inside one label", () => {
  expect(asMermaid(lineage).split("\n")).toEqual([
    "flowchart LR",
    expect.stringMatching(/^ {2}d1\["([\w .,-]|#\d+;)+"\]$/),
    '  d2["end"]',
    '  d1 -->|"stated"| d2',
    "",
  ]);
});

test("in Markdown they make no markup of their own", () => {
  const html = renderToStaticMarkup(
    createElement(Markdown, { remarkPlugins: [remarkGfm] }, asMarkdown(lineage, ORIGIN)),
  );
  expect(html).toContain("&lt;script&gt;a&lt;/script&gt; <code>![b](");
  expect(html.match(/<(img|em|h1)\b/g)).toEqual(["<h1"]);
  expect(html.match(/(?<=href=")[^"]+/g)).toEqual(
    [2, 1].map((id) => `${ORIGIN}/api/v1/decisions/${id}`),
  );
});

test("in PROV-JSON every relation joins things that are declared", () => {
  const prov = JSON.parse(asProv(lineage, ORIGIN));
  expect(Object.values(prov.wasDerivedFrom)).toEqual([
    {
      "prov:generatedEntity": "mesh:decisions/2",
      "prov:usedEntity": "mesh:decisions/1",
      "compositor:basis": "stated",
    },
  ]);
  expect(prov.entity["mesh:decisions/1"]["prov:label"]).toBe(AWKWARD.replace("\u0001", "⟦U+0001⟧"));
  expect(Object.keys(prov.agent)).toEqual(["mesh:agents/a%20b%3Ac"]);
  expect(prov.wasAttributedTo["_:by0"]["prov:agent"]).toBe("mesh:agents/a%20b%3Ac");
});

test("in Markdown and PROV-JSON a refuted claim is not merely unverified", () => {
  const none = { items: [], total: 0 };
  const claim = { ...decision("3", "The tide is out"), kind: "claims", refuted: true };
  const evidence = {
    ...{ ties: [], suggested: [], rejected: [], shortened: [] },
    ...{ claims: { items: [claim], total: 1 }, openFlags: none, log: none, later: none },
    verification: { messages: 1, claims: 1, verified: 0, openFlags: 0 },
  };
  const unverified = [{ claim, through: "2" }];
  const footing = { unverified, total: 1, messages: 1, unexamined: 0 };
  const traces = [{ id: "2", ancestors: [], knockOn: [], beyond: 0, evidence, footing }];
  const lines = asMarkdown({ ...lineage, traces }, ORIGIN).match(/^- The tide is out.*/gm);
  expect(lines).toEqual([expect.stringContaining("refuted"), expect.stringContaining("refuted")]);
  const { entity } = JSON.parse(asProv({ ...lineage, traces }, ORIGIN));
  expect(entity["mesh:claims/3"]["compositor:refuted"]).toBe(true);
});
