import { cpSync } from "node:fs";
import path from "node:path";
import { test } from "@playwright/test";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";

/** Copies the corpus, or one part of it, into a folder. Without a corpus it skips the test. */
export function copyCorpus(into: string, part = ""): string {
  test.skip(!hasCorpus, `There is no corpus at ${corpusDir}.`);
  const copy = path.join(into, "corpus", part);
  cpSync(path.join(corpusDir, part), copy, { recursive: true });
  return copy;
}
