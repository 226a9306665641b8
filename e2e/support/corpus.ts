import { cpSync } from "node:fs";
import path from "node:path";
import { test } from "@playwright/test";
import { seededRandom } from "@/demo/random";
import { seedMesh } from "@/demo/seed/mesh";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";

/** Copies the corpus, or one part of it, into a folder. Without a corpus it skips the test. */
export function copyCorpus(into: string, part = ""): string {
  test.skip(!hasCorpus, `There is no corpus at ${corpusDir}.`);
  const copy = path.join(into, "corpus", part);
  cpSync(path.join(corpusDir, part), copy, { recursive: true });
  return copy;
}

/** The demo's history as it is on a fixed day, with no agent at work. */
export function seededDemo(scratch: string): string {
  const folder = path.join(scratch, "mesh");
  seedMesh(folder, Date.parse("2026-05-14T15:20:00Z"), seededRandom(1));
  return folder;
}
