import type { PeerAddress } from "@/server/platform/settings";

/** Returns a peer's base URL. The address may be given with `/api/status` at its end. */
function baseOf(given: string): string {
  if (!URL.canParse(given)) throw new Error(`${given} is not a well-formed address.`);
  const { origin, pathname, username, password, search } = new URL(given);
  if (username || password || search) {
    const how = "Put its token in COMPOSITOR_PEER_TOKEN.";
    throw new Error(`The address of the peer ${origin} may hold no login or query. ${how}`);
  }
  return origin + pathname.replace(/(\/api\/status)?\/*$/, "");
}

/** `tokens` is a space-separated list: `URL=TOKEN` for one peer, or a bare token for all others. */
export function peerAddresses(urls: string[], tokens = ""): PeerAddress[] {
  const byUrl = new Map(
    tokens
      .split(/\s+/)
      .filter(Boolean)
      .map((entry) => {
        const [, url, token = entry] = /^(https?:\/\/[^=]+)=(.+)$/i.exec(entry) ?? [];
        return [url === undefined ? null : baseOf(url), token];
      }),
  );
  return [...new Set(urls.map(baseOf))].map((url) => ({
    url,
    token: byUrl.get(url) ?? byUrl.get(null) ?? null,
  }));
}
