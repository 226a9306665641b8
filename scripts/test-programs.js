import { installClaudeCode } from "./claude-code.js";
import { installDebianPackages, unpackDebianPackages } from "./debian.js";
import { findProgram } from "./find-program.js";

const TOOLS = [
  { name: "sqlite3", debian: ["sqlite3"] },
  { name: "curl", debian: ["curl"] },
  { name: "openssl", debian: ["openssl"] },
  { name: "nginx", debian: ["nginx-light"] },
];

/** Each server is one binary that needs only the C library, so unpacking it is enough. */
const SERVERS = [
  { name: "nats-server", debian: ["nats-server"] },
  { name: "promtool", debian: ["promtool", "prometheus"] },
];

/**
 * Installs, where it may, the programs that some tests run.
 * @returns {string[]} The names of those that are still missing.
 */
export function installTestPrograms() {
  const missing = (/** @type {typeof TOOLS} */ programs) =>
    programs.filter(({ name }) => !findProgram(name));
  installDebianPackages(missing(TOOLS).flatMap(({ debian }) => debian));
  unpackDebianPackages(missing(SERVERS).map(({ debian }) => debian));
  const names = missing([...TOOLS, ...SERVERS]).map(({ name }) => name);
  return installClaudeCode() ? names : [...names, "Claude Code"];
}
