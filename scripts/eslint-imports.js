import path from "node:path";
import { importViolation } from "./import-rules.js";
import { root } from "./root.js";

const IMPORTS = [
  "ImportDeclaration",
  "ImportExpression",
  "ExportAllDeclaration",
  "ExportNamedDeclaration",
  "TSImportType",
];

/**
 * ESLint's own `no-restricted-imports` does not see `import()`.
 * @type {import("eslint").Rule.RuleModule}
 */
export const importsRule = {
  meta: { type: "problem", schema: [] },
  create(context) {
    const file = path.relative(root, context.filename).replaceAll(path.sep, "/");
    return {
      /** @param {import("eslint").Rule.Node} node */
      [`:matches(${IMPORTS.join(", ")}) > Literal.source`](node) {
        if (node.type !== "Literal" || typeof node.value !== "string") return;
        const message = importViolation(file, node.value);
        if (message) context.report({ node, message });
      },
    };
  },
};
