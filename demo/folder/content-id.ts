import { createHash } from "node:crypto";

/** As the mesh's Python tools compute it: sorted keys, no spaces, non-ASCII escaped. */
export function contentId(message: object): string {
  const canonical = JSON.stringify(message, withSortedKeys).replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return createHash("sha256").update(canonical).digest("hex");
}

function withSortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
