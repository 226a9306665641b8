/**
 * A "place" is a string that says where an agent's data is. `@HOST:/path` is a folder behind a
 * collector, a URL is a peer, and `reported:NAME` is what an agent sent over HTTP or MCP. Anything
 * else is a folder on this machine.
 */

/** A host's name must be valid as one token of a NATS subject. */
export const HOST_NAME = /^[a-z0-9][a-z0-9_-]{0,62}$/;

const HOSTED = /^@([^:]+):/;
const REPORTED = "reported:";

export function onHost(host: string, path: string): string {
  return `@${host}:${path}`;
}

export function hostOf(place: string): string | null {
  return HOSTED.exec(place)?.[1] ?? null;
}

/** The path without its `@HOST:` prefix. */
export function pathOf(place: string): string {
  return place.replace(HOSTED, "");
}

export function isPeer(place: string): boolean {
  return /^https?:\/\//i.test(place);
}

export function reportedBy(agent: string): string {
  return REPORTED + agent;
}

export function isReported(place: string): boolean {
  return place.startsWith(REPORTED);
}

export function isLocal(place: string): boolean {
  return hostOf(place) === null && !isPeer(place) && !isReported(place);
}
