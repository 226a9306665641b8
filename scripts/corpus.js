import { existsSync } from "node:fs";
import path from "node:path";
import { root } from "./root.js";

/** Real agents' folders, kept outside the repository. Copy them before anything writes. */
export const corpusDir = path.resolve(root, "..", "shared", "corpus");

export const hasCorpus = existsSync(corpusDir);
