import type { Copy } from "./copies";

/** A `to-AGENT-NNN.json` file is an addressed copy of another message. */
export function isAddressed(copy: Copy): boolean {
  return /^to-/i.test(copy.envelope.filename);
}

/** Whether two copies are files with the same content. */
export function isSameFile(a: Copy, b: Copy): boolean {
  return a.file !== undefined && a.file.fact.file.cids[0] === b.file?.fact.file.cids[0];
}

/**
 * Groups copies with one fingerprint into messages. They all form one message, except that two
 * different originals in the same folder do not. Each cluster starts with its best copy.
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
    const inFolder = (cluster: Copy[]): Copy[] => cluster.filter(({ root }) => root === copy.root);
    const twin = clusters.find((cluster) =>
      inFolder(cluster).some((each) => isSameFile(each, copy)),
    );
    const [closest] = (twin && !isAddressed(copy) ? [twin] : clusters)
      .filter((cluster) => isAddressed(copy) || cluster === twin || inFolder(cluster).length === 0)
      .sort((a, b) => likeness(copy, b[0]) - likeness(copy, a[0]));
    if (closest) closest.push(copy);
    else clusters.push([copy]);
  }
  return clusters;
}

/** Counts how many of filename, content and recipients two copies share. */
function likeness(a: Copy, b: Copy): number {
  const signs = [
    a.envelope.filename === b.envelope.filename,
    isSameFile(a, b),
    a.envelope.toAsWritten.join() === b.envelope.toAsWritten.join(),
  ];
  return signs.filter(Boolean).length;
}
