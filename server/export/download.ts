import { Refusal } from "@/lib/refusal";

export function formatAmong<Name extends string>(
  formats: Record<Name, unknown>,
  name: string,
): Name {
  const known = (given: string): given is Name => Object.hasOwn(formats, given);
  if (known(name)) return name;
  throw new Refusal(
    400,
    `There is no format "${name}". There are: ${Object.keys(formats).join(", ")}.`,
  );
}

/** `name` comes from `fileNameOf`. A stream that is abandoned is closed, and so can clean up. */
export function download(
  content: string | AsyncIterable<string | Uint8Array>,
  type: string,
  name: string,
): Response {
  return new Response(typeof content === "string" ? content : streamOf(content), {
    headers: {
      "content-type": `${type}; charset=utf-8`,
      "content-disposition": `attachment; filename="${name}"`,
      "cache-control": "no-store",
    },
  });
}

function streamOf(content: AsyncIterable<string | Uint8Array>): ReadableStream<Uint8Array> {
  const chunks = content[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(stream) {
      const next = await chunks.next();
      if (next.done) stream.close();
      else stream.enqueue(typeof next.value === "string" ? Buffer.from(next.value) : next.value);
    },
    async cancel() {
      await chunks.return?.();
    },
  });
}
