import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/** This code runs from `dist/`, beside the other bundles. */
export function bundled(name: string): URL {
  return new URL(name, import.meta.url);
}

/** Names the code that reads sources. The worker's bundle names each of its parts by content. */
export function buildId(): string {
  return createHash("sha256")
    .update(readFileSync(bundled("worker.js")))
    .digest("hex");
}
