import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

/** Allows only scripts with this response's nonce, and no request to another site. */
function policyWith(nonce: string): string {
  const compiling = process.env.COMPOSITOR_DEV === "1" ? " 'unsafe-eval'" : "";
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${compiling}`,
    // Charts and virtual lists are laid out by inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

export function setSafetyHeaders(request: IncomingMessage, response: ServerResponse): void {
  const policy = policyWith(randomBytes(16).toString("base64"));
  // Next takes the nonce for its own scripts from the request.
  request.headers["content-security-policy"] = policy;
  response.setHeaders(
    new Map([
      ["content-security-policy", policy],
      ["x-content-type-options", "nosniff"],
      ["x-frame-options", "DENY"],
      ["referrer-policy", "same-origin"],
      ["cross-origin-resource-policy", "same-origin"],
    ]),
  );
}
