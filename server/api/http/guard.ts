import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { Refusal } from "@/lib/errors/refusal";

export function isLoopback(host: string): boolean {
  const name = host.toLowerCase().replace(/^\[|\]$/g, "");
  return name === "localhost" || name === "::1" || (isIP(name) === 4 && name.startsWith("127."));
}

function urlOf(address: string): URL | null {
  return URL.canParse(address) ? new URL(address) : null;
}

/** A host's name as browsers send it. It may have been given with a scheme or a port. */
export function hostNameOf(given: string): string {
  return urlOf(given.includes("://") ? given : `http://${given}`)?.hostname ?? given;
}

/**
 * Keeps other sites from reading or acting through the operator's browser. A site can point a
 * name of its own at this machine, so Host must be an address, localhost, or a name that was given.
 */
export function assertOwnSite(
  headers: IncomingHttpHeaders,
  names: string[],
  onLoopback: boolean,
): void {
  const host = /^[\w.:[\]-]+$/.test(headers.host ?? "")
    ? urlOf(`http://${headers.host ?? ""}`)
    : null;
  const hostname = host?.hostname ?? "";
  const byAddress = !onLoopback && isIP(hostname.replace(/^\[|\]$/g, "")) !== 0;
  if (!host || !(isLoopback(hostname) || byAddress || names.includes(hostname))) {
    throw new Refusal(
      403,
      "Compositor does not answer to that host name. Add it with --allow-host.",
    );
  }

  // A proxy may replace Host with our own address, while Origin keeps the name that was given.
  const origin = headers.origin === undefined ? host : urlOf(headers.origin);
  const ours = origin !== null && (origin.host === host.host || names.includes(origin.hostname));
  const fromElsewhere = ["cross-site", "same-site"].includes(String(headers["sec-fetch-site"]));
  if (!ours || (fromElsewhere && headers["sec-fetch-mode"] !== "navigate")) {
    throw new Refusal(403, "Compositor does not answer requests from other sites.");
  }
}
