import { STATUS_CODES } from "node:http";
import { isRefusal } from "@/lib/errors/refusal";

export interface ProblemAnswer {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/**
 * Formats an error as RFC 9457 problem details. Only a `Refusal`'s message is shown to the caller.
 */
export function problemOf(error: unknown): ProblemAnswer {
  if (!isRefusal(error)) console.error(error);
  const { status, message, extensions } = isRefusal(error)
    ? error
    : { status: 500, message: "Compositor failed. Its terminal has the details.", extensions: {} };
  const problem = { type: "about:blank", title: STATUS_CODES[status], status, detail: message };
  return {
    status,
    headers: {
      "content-type": "application/problem+json",
      "cache-control": "no-store",
      ...(status === 401 && { "www-authenticate": "Bearer" }),
      ...("retryAfter" in extensions && { "retry-after": String(extensions.retryAfter) }),
    },
    body: JSON.stringify({ ...extensions, ...problem }),
  };
}
