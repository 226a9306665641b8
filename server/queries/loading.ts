import { hostOf, onHost, pathOf } from "@/lib/agents/place";
import type { Source } from "@/lib/model/kinds/sources";
import { MINUTE } from "@/lib/time/moment";
import { select } from "@/server/index/select";
import { cachedQuery } from "./cached-query";
import type { Reader } from "./reader";

/** A flood of files, or a collector that keeps failing, must not hold everything back for good. */
const LONGEST_WAIT_MS = { folder: MINUTE, host: 15 * MINUTE };
/** A place that is loading again within this long counts as still loading, for those limits. */
const BREAK_MS = 10_000;

/** The place that stands for all of a host's folders. */
const wholeHost = (host: string): string => onHost(host, "");

function isAmong(places: string[], folder: string): boolean {
  const host = hostOf(folder);
  return places.includes(folder) || (host !== null && places.includes(wholeHost(host)));
}

function placesOf(sources: Source[]): string[] {
  return sources.flatMap(({ type, path, origins }) =>
    type === "collector" ? wholeHost(path) : origins.map(({ folder }) => folder),
  );
}

/** What is on an unreachable host is left out, since its loading might never end. */
const readingPlaces = cachedQuery(["sources"], (reader): string[] => {
  const reading = select(
    reader,
    "sources",
    "WHERE state = 'reading' AND type IN ('files', 'collector')",
  );
  const lost = select(reader, "sources", "WHERE state = 'failing' AND type = 'collector'");
  // One path of one agent on two hosts is one source, and its state may be the lost host's.
  const isLost = (place: string): boolean => isAmong(placesOf(lost), place);
  return placesOf(reading.filter((source) => !placesOf([source]).some(isLost)));
});

/**
 * Returns a function that lists the hosts and folders that are being loaded into the index. Until
 * one is whole, a request or a halt can show without the answer that it had long ago, so nothing
 * should act on it by itself. Call the function regularly, since it times each place.
 */
export function followLoading(reader: Reader, clock = () => performance.now()): () => string[] {
  const loads = new Map<string, { endsAt: number; seenAt: number }>();
  return () => {
    const now = clock();
    for (const [place, { seenAt }] of loads) if (now - seenAt > BREAK_MS) loads.delete(place);
    return readingPlaces(reader).filter((place) => {
      const mostMs = pathOf(place) === "" ? LONGEST_WAIT_MS.host : LONGEST_WAIT_MS.folder;
      const endsAt = loads.get(place)?.endsAt ?? now + mostMs;
      loads.set(place, { endsAt, seenAt: now });
      return now < endsAt;
    });
  };
}

/** Whether an agent's data may be in one of these places. So it may, if it has no source yet. */
export function mayBeIn(reader: Reader, agent: string | null, places: string[]): boolean {
  if (places.length === 0) return false;
  const folders = placesOf(select(reader, "sources", "WHERE agent = ?", agent));
  return folders.length === 0 || folders.some((folder) => isAmong(places, folder));
}
