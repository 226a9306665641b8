import { setImmediate as nextTurn } from "node:timers/promises";

type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string>;

/** How many rows make one chunk of a download. A chunk takes a few milliseconds to encode. */
const CHUNK_ROWS = 40;

/**
 * `name` must come from `fileNameOf`. A cancelled download ends the iterator, so it can clean up.
 */
export function download(content: string | Chunks, type: string, name: string): Response {
  return new Response(typeof content === "string" ? content : streamOf(content), {
    headers: {
      "content-type": `${type}; charset=utf-8`,
      "content-disposition": `attachment; filename="${name}"`,
      "cache-control": "no-store",
    },
  });
}

/** Encodes rows only as their chunk is asked for. */
export function* inChunks<Row>(
  rows: Iterable<Row>,
  encode: (row: Row) => string,
): Generator<string> {
  let chunk: string[] = [];
  for (const row of rows) {
    if (chunk.push(encode(row)) < CHUNK_ROWS) continue;
    yield chunk.join("");
    chunk = [];
  }
  yield chunk.join("");
}

function streamOf(content: Chunks): ReadableStream<Uint8Array> {
  const chunks =
    Symbol.asyncIterator in content ? content[Symbol.asyncIterator]() : content[Symbol.iterator]();
  return new ReadableStream({
    async pull(stream) {
      // Yield to the event loop, or a fast client would block all other requests until it is done.
      await nextTurn();
      const next = await chunks.next();
      if (next.done) stream.close();
      else stream.enqueue(typeof next.value === "string" ? Buffer.from(next.value) : next.value);
    },
    async cancel() {
      await chunks.return?.();
    },
  });
}
