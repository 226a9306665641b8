import type { z } from "zod";
import { Refusal } from "@/lib/refusal";

const MAX_BODY_BYTES = 256 * 1024;

/** A request's JSON, checked against a schema. A form on another site cannot send this type. */
export async function bodyOf<Body>(request: Request, schema: z.ZodType<Body>): Promise<Body> {
  if (!/^application\/json\b/i.test(request.headers.get("content-type") ?? "")) {
    throw new Refusal(415, "Send JSON, with Content-Type: application/json.");
  }
  const parsed = schema.safeParse(parse(await textOf(request)));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    [...path.map(String), message].join(": "),
  );
  throw new Refusal(400, `${faults.join(". ")}.`);
}

async function textOf({ body }: Request): Promise<string> {
  const reader = body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
    size += next.value.length;
    if (size > MAX_BODY_BYTES)
      throw new Refusal(413, `A request may have ${MAX_BODY_BYTES / 1024} KB.`);
    chunks.push(next.value);
  }
  return Buffer.concat(chunks).toString();
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal(400, "The body is not valid JSON.");
  }
}
