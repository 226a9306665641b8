import type { IncomingMessage } from "node:http";
import { Refusal } from "@/lib/errors/refusal";
import { causeOf } from "@/server/platform/errors";
import { decode, parseJson } from "@/server/platform/json-file";

const MAX_BODY_BYTES = 256 * 1024;

/** Reads a request's JSON body. Requiring the JSON content type keeps out forms on other sites. */
export async function jsonOf(
  request: IncomingMessage,
  mostBytes = MAX_BODY_BYTES,
): Promise<unknown> {
  if (!/^application\/json\b/i.test(request.headers["content-type"] ?? "")) {
    throw new Refusal(415, "Send JSON, with Content-Type: application/json.");
  }
  const bytes = await bodyBytesOf(request, mostBytes);
  try {
    return parseJson(decode(bytes)).value;
  } catch (error) {
    throw new Refusal(400, `The body cannot be read: ${causeOf(error)}.`);
  }
}

export async function bodyBytesOf(request: IncomingMessage, mostBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Keep the connection open after a refusal, so that the caller can read the error.
  const body: AsyncIterable<Buffer> = request.iterator({ destroyOnReturn: false });
  for await (const chunk of body) {
    size += chunk.length;
    if (size > mostBytes) {
      request.resume();
      throw new Refusal(413, `A request may have ${mostBytes / 1024} KB.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
