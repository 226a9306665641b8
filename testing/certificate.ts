import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { findProgram } from "@/scripts/find-program.js";

export const OPENSSL = findProgram("openssl");

/** A self-signed certificate for a name and for loopback. It is its own authority. */
export function makeCertificate(folder: string, name: string): { cert: string; key: string } {
  const cert = join(folder, `${name}.crt`);
  const key = join(folder, `${name}.key`);
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
  const names = `subjectAltName=DNS:${name},DNS:localhost,IP:127.0.0.1`;
  const about = ["-subj", `/CN=${name}`, "-addext", names, "-out", cert, "-keyout", key];
  execFileSync(OPENSSL ?? "openssl", [...request.split(" "), ...about], { stdio: "ignore" });
  return { cert, key };
}
