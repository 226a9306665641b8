import { isBuiltin } from "node:module";
import path from "node:path";

/** @type {Record<string, string[]>} */
const MAY_IMPORT = {
  app: ["app", "components", "server", "lib"],
  components: ["components", "lib"],
  hook: ["hook", "lib"],
  demo: ["demo", "server", "lib"],
  server: ["server", "lib"],
  lib: ["lib"],
};

/**
 * The subfolders of a folder, from the top down. Each imports only from those after it, so no two
 * form a cycle. Names that are joined by `|` are on one level, and do not import each other.
 * @type {Record<string, string>}
 */
const ORDER = {
  server: "cli api cluster commands research queries index sources journal platform",
  "server/api": "handlers mcp|otlp http auth",
  "server/cluster": "collector nats",
  "server/commands": "alerts|breaker delivery",
  "server/index": "ingest compact derive",
  "server/queries": "threads triage history|lineage|live|runs|search",
  "server/research": "diagnostics|sql export",
  "server/sources": "behaviour|caii|journal|peers|trace|transcripts database files values",
  components: "tabs records ui",
  "components/tabs": "shell pulse|meta|knowledge|wisdom|operations",
  "components/records": "drawer controls charts psychometrics|runs list format live",
  lib: "routes api history|behaviour|incidents|runs statistics live approvals lineage|diagnostics|invariants|rules|companions|sql list search agents psychometrics model text time data errors",
};

const IMPURE_PACKAGE = /^(react|react-dom|next|better-sqlite3)(\/|$)/;

/**
 * @param {string} file The importing file, from the project's folder, with forward slashes.
 * @param {string} specifier
 * @returns {string | undefined} Why the import is not allowed, if it is not.
 */
export function importViolation(file, specifier) {
  if (specifier.split("/").includes("..")) return 'Import "./sibling" or "@/…", never "../".';

  const [layer = ""] = file.split("/");
  const isTest = /\.test\.tsx?$/.test(file);
  const target = projectPath(file, specifier);
  if (target === undefined) {
    const impure = isBuiltin(specifier) || IMPURE_PACKAGE.test(specifier);
    return layer === "lib" && impure && !isTest
      ? `lib/ runs in the browser and on the server, so it may not import ${specifier}.`
      : undefined;
  }

  const [targetLayer = ""] = target.split("/");
  // A test starts whatever it needs, from any level.
  if (isTest || !(targetLayer in MAY_IMPORT)) return undefined;
  if (MAY_IMPORT[layer]?.includes(targetLayer) === false) {
    return `${layer}/ may not import ${targetLayer}/.`;
  }
  if (file.startsWith("components/ui/") && !target.startsWith("components/ui/")) {
    return "components/ui/ knows nothing of the mesh.";
  }
  return orderViolation(path.posix.dirname(file).split("/"), path.posix.dirname(target).split("/"));
}

/**
 * @param {string[]} from The folders on the way to the importing file.
 * @param {string[]} to The folders on the way to the imported file.
 * @returns {string | undefined}
 */
function orderViolation(from, to) {
  const depth = from.findIndex((folder, place) => folder !== to[place]);
  const [own, other] = [from[depth], to[depth]];
  const parent = from.slice(0, depth).join("/");
  const levels = ORDER[parent]?.split(" ").map((level) => level.split("|"));
  if (own === undefined || other === undefined || !levels) return undefined;
  const [ownLevel = -1, otherLevel = -1] = [own, other].map((name) =>
    levels.findIndex((level) => level.includes(name)),
  );
  if (ownLevel >= 0 && ownLevel < otherLevel) return undefined;
  return `${parent}/${own}/ may not import ${parent}/${other}/. See ORDER in scripts/import-rules.js.`;
}

/**
 * @param {string} file
 * @param {string} specifier
 * @returns {string | undefined} The imported file's path in the project. Undefined for a package.
 */
function projectPath(file, specifier) {
  if (specifier.startsWith("@/")) return path.posix.normalize(specifier.slice(2));
  if (specifier.startsWith("./")) return path.posix.join(path.posix.dirname(file), specifier);
  return undefined;
}
