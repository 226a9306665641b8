import fc from "fast-check";
import { expect, test } from "vitest";
import { isRefusal } from "@/lib/errors/refusal";
import { filenamesIn, logEntriesIn } from "@/lib/lineage/citations";
import { referencesIn } from "@/lib/lineage/references";
import { parseListQuery } from "@/lib/list/query";
import { instantOf, parseSearch } from "@/lib/search/syntax";
import { termsOf } from "@/lib/search/terms";
import { assertQuery, parametersIn } from "@/lib/sql/statement";
import { canonicalJson } from "@/server/platform/content-id";
import { fieldsOf } from "@/server/platform/fields";
import { decode, parseJson } from "@/server/platform/json-file";
import { parseMoment } from "@/server/platform/parse-moment";
import { cursorOf } from "@/server/queries/cursor";
import { readLearnings, readStep } from "@/server/sources/caii/markdown";
import { readMessageFile } from "@/server/sources/files/message-file";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";

const SEEDED = { seed: 5, numRuns: 1500 };
const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

/** Text made of a grammar's own pieces gets further into a parser than noise does. */
const textOf = (pieces: string) =>
  fc.string({
    unit: fc.oneof(
      { weight: 8, arbitrary: fc.constantFrom(" ", ...pieces.split(" ")) },
      fc.string({ unit: "binary", maxLength: 2 }),
    ),
    maxLength: 14,
  });

function refusesOrReads(parse: () => unknown) {
  try {
    parse();
  } catch (error) {
    if (!isRefusal(error)) throw error;
    expect(error.status).toBe(400);
  }
}

test("a time is a real one or none", () => {
  const pieces = textOf(
    "2026 0000 9999 -02 -30 -11-01 /3 T 01:30 24:60 :59 .123456 Z +25 -06:00 CST a/b May",
  );
  const start = fc.constantFrom("", "2026-11-01", "2026-03-08T02", "0001-01-01");
  fc.assert(
    fc.property(start, pieces, (first, rest) => {
      const moment = parseMoment(first + rest, "America/Chicago");
      if (moment !== null) expect(new Date(moment).toISOString()).toContain(moment);
      const instant = instantOf(first + rest, 0);
      if (instant !== null) expect(instant).toMatch(INSTANT);
    }),
    SEEDED,
  );
});

test("any bytes are JSON, or an error that says why not", () => {
  const spoiled = fc.tuple(fc.json(), fc.nat(40), textOf('{ } [ ] " , \\ NaN //'));
  const bytes = fc.oneof(
    fc.uint8Array(),
    spoiled.map(([json, at, text]) => Buffer.from(json.slice(0, at) + text + json.slice(at))),
  );
  fc.assert(
    fc.property(bytes, (given) => {
      try {
        parseJson(decode(Buffer.from(given)));
      } catch (error) {
        expect(error.message).toMatch(/^it (is empty|is not UTF-8|is not valid JSON|nests)/);
      }
    }),
    SEEDED,
  );
});

test("the JSON that is hashed means what the file does", () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: "binary" }), (json) => {
      expect(JSON.parse(canonicalJson(json))).toEqual(JSON.parse(json));
    }),
    SEEDED,
  );
});

const FIELDS = `from to turn timestamp subject message_type setl claims epistemic_flags in_response_to
  action_gate payload thread_id expires_at ack_required message_cid urgency scores signature vote`;
const MEMBERS = "agent_id text claim_id confidence verified gate_status subject dimensions vote";
const member = fc.oneof(
  fc.jsonValue({ maxDepth: 1 }),
  fc.constantFrom("heron", "human", "2026-05-04", "proposal", "vote", "halt", 1e308, -1),
);
const nested = fc.dictionary(fc.constantFrom(...MEMBERS.split(" ")), member);
const message = fc
  .dictionary(fc.constantFrom(...FIELDS.split(/\s+/)), fc.oneof(member, nested, fc.array(nested)))
  .map((fields) => ({ from: "heron", ...fields }));

test("a message with any values in its fields is read", () => {
  fc.assert(
    fc.property(message, (value) => {
      const file = parseJson(JSON.stringify(value));
      const place = { session: "tides", filename: "a.json" };
      expect(readMessageFile(file, fieldsOf(file.value, "utc"), place, "")).toMatchObject(place);
    }),
    { ...SEEDED, numRuns: 400 },
  );
});

test("every such message is indexed or named, and none stops the index", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const messages = fc.sample(message, { seed: 6, numRuns: 300 });
  messages.forEach((value, n) => agent.write(`transport/sessions/tides/${n}.json`, value));
  const { all, total, summary } = await watching(agent.folder);
  // Files with the same bytes are one message, with an origin for each.
  const indexed = all("messages").flatMap(({ origins }) => origins).length;
  expect(indexed + total("skipped") + total("problems")).toBe(messages.length);
  expect(summary().mesh.stalled).toBeNull();
});

test("a list's query string is read or refused", () => {
  const name = fc.constantFrom(
    ..."at at.from at.below setl.from processed sort limit cursor q to.missing a.b.c".split(" "),
  );
  const value = textOf("2026 -13 -02-30 T 25:00 Z + - at 1e999 true eyJ 0 9");
  fc.assert(
    fc.property(fc.array(fc.tuple(name, value), { maxLength: 2 }), (pairs) =>
      refusesOrReads(() => cursorOf(parseListQuery("messages", new URLSearchParams(pairs)))),
    ),
    SEEDED,
  );
});

test("a search yields only words that were typed", () => {
  fc.assert(
    fc.property(textOf('from: kind: " , * tide 潮汐 é - OR ( before:3d'), (typed) => {
      const words = termsOf(parseSearch(typed).text).flatMap((term) => term.words);
      for (const word of words) expect(typed.normalize().replaceAll('"', "")).toContain(word);
    }),
    SEEDED,
  );
});

test("SQL is taken for a query or refused", () => {
  fc.assert(
    fc.property(textOf("SELECT WITH ; ' \" [ ] ` -- /* */ \n :a @b $c ATTACH"), (sql) => {
      for (const name of parametersIn(sql)) expect(sql).toContain(name);
      refusesOrReads(() => assertQuery(sql));
    }),
    SEEDED,
  );
});

test("prose cites only what it holds", () => {
  const prose = textOf(
    "Derives from: supersedes session sessions 4 - 9999 a.json ( ) ` , . and tide-table",
  );
  fc.assert(
    fc.property(prose, (text) => {
      for (const filename of filenamesIn(text)) expect(text).toContain(filename);
      expect(logEntriesIn(text).every(Number.isSafeInteger)).toBe(true);
      if (!/derive|supersede/i.test(text)) expect(referencesIn(text)).toEqual([]);
    }),
    SEEDED,
  );
});

test("Markdown reads alike with any line ending", () => {
  const line = textOf(
    "# ## ### Section 0: 2: Johari Summary Open Blind ** - ``` PROCEED HALT TIE",
  ).map((text) => text.replace(/[\r\n]/g, ""));
  fc.assert(
    fc.property(fc.array(line), fc.constantFrom("\r\n", "\r"), (lines, ending) => {
      const read = (text) => [readStep(text), readLearnings(text, "heuristics")];
      expect(read(lines.join(ending))).toEqual(read(lines.join("\n")));
    }),
    { ...SEEDED, numRuns: 400 },
  );
});

// A pattern that backtracks would take hours over these.
test("a long run of one character is read like any other text", () => {
  const run = (character) => `${character.repeat(2 ** 21)}!`;
  expect(fieldsOf({ setl: run("1") }, "utc").fraction("setl")).toBeNull();
  expect(referencesIn(`Derives from: a${run("-")}`)).toHaveLength(1);
  expect(readStep(run("-")).outcome).toBeNull();
});
