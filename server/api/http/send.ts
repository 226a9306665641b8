import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { JsonText } from "@/server/platform/json-text";
import type { RequestContext } from "./handler";

/** Compressing fewer characters than this saves nothing. */
const FEWEST_COMPRESSED = 1024;

/** Sends what a handler returned: a download, JSON that is already text, or a value as JSON. */
export async function sendResult(
  { request, response }: RequestContext,
  status: number,
  result: unknown,
): Promise<void> {
  if (status === 204) {
    response.writeHead(status).end();
    return;
  }
  const takesGzip = /\bgzip\b(?!;\s*q=0(?![.\d]))/.test(request.headers["accept-encoding"] ?? "");
  response.statusCode = status;
  response.setHeader("vary", "accept-encoding");

  function stream(content: Readable): Promise<void> {
    if (!takesGzip) return pipeline(content, response);
    response.setHeader("content-encoding", "gzip");
    return pipeline(content, createGzip(), response);
  }

  if (result instanceof Response) {
    response.setHeaders(result.headers);
    await stream(Readable.from(result.body ?? []));
    return;
  }
  const json = result instanceof JsonText ? result.text : JSON.stringify(result);
  response.setHeader("content-type", "application/json");
  if (json.length < FEWEST_COMPRESSED) response.end(json);
  else await stream(Readable.from(json));
}
