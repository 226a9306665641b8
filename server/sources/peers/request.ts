import { innerCauseOf } from "@/server/platform/errors";
import type { PeerAddress } from "@/server/platform/settings";

const TIMEOUT_MS = 10_000;
export const MOST_PEER_BYTES = 4 * 2 ** 20;

export interface PeerCall {
  body?: string;
  /** Replaces the default timeout. */
  signal?: AbortSignal;
}

function requestErrorOf(error: unknown): Error {
  const timedOut = error instanceof Error && error.name === "TimeoutError";
  const cause = innerCauseOf(error);
  return new Error(timedOut ? `it took over ${TIMEOUT_MS / 1000} s to answer` : cause);
}

/**
 * Every call to a peer goes through here. Redirects are refused, so only the given host is called.
 */
export async function callPeer(
  { url, token }: PeerAddress,
  route: string,
  { body, signal = AbortSignal.timeout(TIMEOUT_MS) }: PeerCall = {},
): Promise<Response> {
  const response = await fetch(`${url}/${route}`, {
    method: body === undefined ? "GET" : "POST",
    headers: {
      ...(body !== undefined && { "content-type": "application/json" }),
      ...(token !== null && { authorization: `Bearer ${token}` }),
    },
    body,
    redirect: "manual",
    signal,
  }).catch((error: unknown) => {
    throw requestErrorOf(error);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  const { status } = response;
  const moved = status >= 300 && status < 400 ? ", a redirect, which is never followed" : "";
  throw Object.assign(new Error(`it answered ${status}${moved}`), { code: `HTTP_${status}` });
}

/** Reads a response's body, up to `MOST_PEER_BYTES` after decompression. */
export async function bytesOf({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const write = (chunk: Uint8Array): void => {
    size += chunk.length;
    if (size > MOST_PEER_BYTES)
      throw new Error(`its answer is larger than ${MOST_PEER_BYTES / 2 ** 20} MB`);
    chunks.push(chunk);
  };
  await body?.pipeTo(new WritableStream({ write })).catch((error: unknown) => {
    throw requestErrorOf(error);
  });
  return Buffer.concat(chunks);
}
