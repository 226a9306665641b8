import type { Link } from "@/lib/live/summary";
import type { MeshRecord } from "@/lib/model/record";
import { linkOf } from "@/server/index/columns";
import {
  FIRST_DATED,
  BUCKET_SIZE,
  minuteBucketAt,
  bucketHolding,
} from "@/server/index/minute-bucket";
import { stored } from "@/server/platform/sql";
import { EVERY_ROW } from "./filter";
import type { Reader } from "./reader";
import { rolledUp } from "./rolled-up";

const OF_LINK = `FROM "messages:tags" t WHERE name = 'link' AND value = ?`;
const WITH_TIMES = `FROM "messages:tags" CROSS JOIN messages ON _n = n WHERE name = 'link' AND value = ?`;

/** Who has written to whom. A link that no changed message affects reuses its earlier `lastAt`. */
export function links(reader: Reader, earlier: Link[] = [], changed: MeshRecord[] = []): Link[] {
  const known = new Map(earlier.map((link) => [linkOf(link.from, link.to), link.lastAt]));
  for (const record of changed) {
    if (record.kind === "messages")
      for (const to of record.to) known.delete(linkOf(record.from, to));
  }
  return linksWith(reader, (link, messages) => ({
    messages,
    lastAt: known.get(link) ?? lastAtBelow(reader, link, EVERY_ROW[1]),
  }));
}

/** The links of the messages that had been sent by a moment. */
export function linksUntil(reader: Reader, until: string): Link[] {
  const bucket = minuteBucketAt(until);
  return linksWith(reader, (link, all) => {
    // The moment is usually recent, so it is faster to count later messages and subtract them.
    const others = reader.value<number>(
      `SELECT (SELECT count(*) ${OF_LINK} AND n < ?) + (SELECT count(*) ${OF_LINK} AND n >= ?)`,
      [link, FIRST_DATED, link, bucket],
    );
    const on = reader.get<{ count: number; at: string | null }>(
      `SELECT count(*) count, max(at) at ${WITH_TIMES} AND n >= ? AND n < ? AND +at <= ?`,
      link,
      bucket,
      bucket + BUCKET_SIZE,
      until,
    );
    return {
      messages: all - (others ?? 0) + (on?.count ?? 0),
      lastAt: on?.at ?? lastAtBelow(reader, link, bucket),
    };
  }).filter(({ messages }) => messages > 0);
}

function linksWith(
  reader: Reader,
  figures: (link: string, messages: number) => Pick<Link, "messages" | "lastAt">,
): Link[] {
  return (rolledUp<{ link: string }>(reader, "messages", [], ["link"]) ?? []).map(
    ({ link, count }) => {
      const [from, to] = stored<[string, string]>(link);
      return { from, to, ...figures(link, count) };
    },
  );
}

function lastAtBelow(reader: Reader, link: string, below: number): string | null {
  const last = `SELECT n ${OF_LINK} AND n < ? ORDER BY n DESC LIMIT 1`;
  const n = reader.value<number>(last, link, below);
  if (n === undefined) return null;
  const latest = `SELECT max(+at) ${WITH_TIMES} AND n BETWEEN ? AND ?`;
  return reader.value<string | null>(latest, link, bucketHolding(n), n) ?? null;
}
