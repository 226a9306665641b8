import { installDebianPackages } from "./debian.js";
import { findProgram } from "./find-program.js";

const PROGRAMS = [
  { name: "sqlite3", debian: "sqlite3" },
  { name: "nginx", debian: "nginx-light" },
];

/**
 * Installs, where it may, the programs that some tests run.
 * @returns {string[]} The names of those that are still missing.
 */
export function installTestPrograms() {
  const missing = () => PROGRAMS.filter(({ name }) => !findProgram(name));
  installDebianPackages(missing().map(({ debian }) => debian));
  return missing().map(({ name }) => name);
}
