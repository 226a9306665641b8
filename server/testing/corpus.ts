import { existsSync } from "node:fs";
import { resolve } from "node:path";

/** Real mesh data, kept beside the repository and never in it. */
export const CORPUS = resolve(import.meta.dirname, "../../../shared/corpus");
export const hasCorpus = existsSync(CORPUS);
