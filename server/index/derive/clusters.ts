import type { Copy } from "./copies";

/** A `to-AGENT-NNN.json` file is an addressed copy of another message. */
function isAddressed(copy: Copy): boolean {
  return /^to-/i.test(copy.envelope.filename);
}

/**
 * Groups copies with one fingerprint into messages. They all form one message, except that two
 * originals in the same folder are never merged. Each cluster starts with its best copy.
 */
export function clustersOf(copies: Copy[]): [Copy, ...Copy[]][] {
  const ordered = copies.toSorted(
    (a, b) =>
      Number(isAddressed(a)) - Number(isAddressed(b)) ||
      Number(!a.file) - Number(!b.file) ||
      Number(b.own) - Number(a.own) ||
      a.envelope.filename.localeCompare(b.envelope.filename) ||
      a.root.localeCompare(b.root),
  );
  const clusters: [Copy, ...Copy[]][] = [];
  for (const copy of ordered) {
    const [closest] = clusters
      .filter((cluster) => isAddressed(copy) || !cluster.some(({ root }) => root === copy.root))
      .sort((a, b) => likeness(copy, b[0]) - likeness(copy, a[0]));
    if (closest) closest.push(copy);
    else clusters.push([copy]);
  }
  return clusters;
}

function likeness(a: Copy, b: Copy): number {
  const signs = [
    a.envelope.filename === b.envelope.filename,
    a.file !== undefined && a.file.fact.file.cids[0] === b.file?.fact.file.cids[0],
    a.envelope.toAsWritten.join() === b.envelope.toAsWritten.join(),
  ];
  return signs.filter(Boolean).length;
}
