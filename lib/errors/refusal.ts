/** An error whose status and message are safe to send to the caller. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly status: number,
    detail: string,
    /** Further members of the RFC 9457 answer. */
    readonly extensions: Record<string, unknown> = {},
  ) {
    super(detail);
  }
}

/** The server and Next's routes are bundled separately, so `instanceof` fails between them. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === "Refusal";
}
