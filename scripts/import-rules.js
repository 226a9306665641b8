import { isBuiltin } from "node:module";
import path from "node:path";

/** @type {Record<string, string[]>} */
const MAY_IMPORT = {
  app: ["app", "components", "server", "lib"],
  components: ["components", "lib"],
  server: ["server", "lib"],
  lib: ["lib"],
};

const TABS = ["pulse", "meta", "knowledge", "wisdom", "operations"];
const IMPURE_PACKAGE = /^(react|react-dom|next|better-sqlite3)(\/|$)/;

/**
 * @param {string} file The importing file, from the project's folder, with forward slashes.
 * @param {string} specifier
 * @returns {string | undefined} Why the import is not allowed, if it is not.
 */
export function importViolation(file, specifier) {
  if (specifier.split("/").includes("..")) return 'Import "./sibling" or "@/…", never "../".';

  const [layer = "", folder = ""] = file.split("/");
  const target = projectPath(file, specifier);
  if (target === undefined) {
    const impure = isBuiltin(specifier) || IMPURE_PACKAGE.test(specifier);
    const isTest = /\.test\.tsx?$/.test(file);
    return layer === "lib" && impure && !isTest
      ? `lib/ runs in the browser and on the server, so it may not import ${specifier}.`
      : undefined;
  }

  const [targetLayer = "", targetFolder = ""] = target.split("/");
  if (!(targetLayer in MAY_IMPORT)) return undefined;
  if (MAY_IMPORT[layer]?.includes(targetLayer) === false) {
    return `${layer}/ may not import ${targetLayer}/.`;
  }
  if (layer !== "components" || (targetLayer === layer && targetFolder === folder)) {
    return undefined;
  }
  if (folder === "lcars") return "components/lcars/ knows nothing of the mesh.";
  if (targetLayer === layer && TABS.includes(folder) && TABS.includes(targetFolder)) {
    return "Tabs do not import each other. Move what they share out of both.";
  }
  return undefined;
}

/**
 * @param {string} file
 * @param {string} specifier
 * @returns {string | undefined} Nothing for a package.
 */
function projectPath(file, specifier) {
  if (specifier.startsWith("@/")) return path.posix.normalize(specifier.slice(2));
  if (specifier.startsWith("./")) return path.posix.join(path.posix.dirname(file), specifier);
  return undefined;
}
