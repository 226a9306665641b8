import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "@/scripts/find-program.js";
import { root } from "@/scripts/root.js";
import { makeCertificate, OPENSSL } from "@/testing/certificate";

const NGINX = findProgram("nginx");
export const HAS_NGINX = Boolean(NGINX && OPENSSL);

/** Runs nginx with the settings that Compositor ships, on a port of this machine, with TLS. */
export function startNginx(
  folder: string,
  port: number,
  upstream: string,
): { cert: string; stop: () => void } {
  const { cert, key } = makeCertificate(folder, "mesh.example");
  const site = readFileSync(join(root, "deploy/nginx.conf"), "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("127.0.0.1:3000", new URL(upstream).host)
    .replace(/\/etc\/\S+\.crt/, cert)
    .replace(/\/etc\/\S+\.key/, key);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${folder};`,
  );
  const config = join(folder, "nginx.conf");
  writeFileSync(
    config,
    `daemon off; master_process off; pid ${folder}/pid; events {} http { access_log off; ${temporary.join(" ")} ${site} }`,
  );
  const proxy = spawn(NGINX ?? "nginx", ["-c", config, "-e", "stderr"], { stdio: "inherit" });
  return { cert, stop: () => void proxy.kill() };
}
