import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/** This code runs from `dist/`, beside the other bundles. */
export function bundled(name: string): URL {
  return new URL(name, import.meta.url);
}

/**
 * A hash of the code that reads sources. Hashing worker.js is enough, since it imports its chunks
 * by names that hold their content hashes.
 */
export function buildId(): string {
  return createHash("sha256")
    .update(readFileSync(bundled("worker.js")))
    .digest("hex");
}
