import type { z } from "zod";
import { Refusal } from "@/lib/errors/refusal";
import { parseOrRefuse } from "@/lib/errors/validation";
import type { HeaderOf } from "@/server/api/auth/authenticator";
import { causeOf } from "@/server/platform/errors";
import { decode, parseJson } from "@/server/platform/json-file";

const MAX_BODY_BYTES = 256 * 1024;

type Chunks = Pick<ReadableStreamDefaultReader<Uint8Array>, "read">;

/** A request's JSON, within the limit. A form on another site cannot send this type. */
export async function jsonOf(header: HeaderOf, body: Chunks | undefined): Promise<unknown> {
  if (!/^application\/json\b/i.test(header("content-type") ?? "")) {
    throw new Refusal(415, "Send JSON, with Content-Type: application/json.");
  }
  return parse(await textOf(body));
}

/** A request's JSON, checked against a schema. */
export async function bodyOf<Body>(request: Request, schema: z.ZodType<Body>): Promise<Body> {
  const json = await jsonOf((name) => request.headers.get(name), request.body?.getReader());
  return parseOrRefuse(schema, json);
}

async function textOf(reader: Chunks | undefined): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
    size += next.value.length;
    if (size > MAX_BODY_BYTES)
      throw new Refusal(413, `A request may have ${MAX_BODY_BYTES / 1024} KB.`);
    chunks.push(next.value);
  }
  return decode(Buffer.concat(chunks));
}

function parse(text: string): unknown {
  try {
    return parseJson(text).value;
  } catch (error) {
    throw new Refusal(400, `The body cannot be read: ${causeOf(error)}.`);
  }
}
