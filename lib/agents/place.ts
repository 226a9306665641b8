/**
 * A folder is on this machine unless its name says otherwise: `@HOST:/path` is behind a collector,
 * an address is a peer's, and `reported:NAME` stands for what an agent sent over HTTP or MCP.
 */

/** One token of a NATS subject. */
export const HOST_NAME = /^[a-z0-9][a-z0-9_-]{0,62}$/;

const HOSTED = /^@([^:]+):/;
const REPORTED = "reported:";

export function onHost(host: string, path: string): string {
  return `@${host}:${path}`;
}

export function hostOf(place: string): string | null {
  return HOSTED.exec(place)?.[1] ?? null;
}

/** The path as its own host knows it. */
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
