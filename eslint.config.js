import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";
import { importsRule } from "./scripts/eslint-imports.js";
import { root } from "./scripts/root.js";

/** Forms that pack several statements or fields into one line, and are harder to read for it. */
const PACKED = [
  {
    selector: "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']",
    message: "Declare each variable by itself.",
  },
  {
    selector: "AssignmentExpression[left.type='ArrayPattern'][right.type='ArrayExpression']",
    message: "Assign each variable by itself.",
  },
  {
    selector:
      ":matches(ObjectExpression, ArrayExpression) > SpreadElement > :matches(ObjectExpression, ArrayExpression)",
    message: "Write these in the outer literal.",
  },
];
const KEY_AFTER_SPREAD = {
  selector: "JSXSpreadAttribute ~ JSXAttribute[name.name='key']",
  message: "Put `key` before the spread. Our JSX runtime cannot take it afterwards.",
};
const HOOK_ON_SERVER = {
  selector: "Program[body.0.directive!='use client'] CallExpression[callee.name=/^use[A-Z]/]",
  message: 'Begin the file with "use client". A page renders it on the server, which has no hooks.',
};

export default defineConfig(
  globalIgnores(["dist/", ".next*/", "next-env.d.ts", "test-results/", "playwright-report/"]),
  js.configs.recommended,
  tseslint.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: root } },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    plugins: { compositor: { rules: { imports: importsRule } } },
    rules: {
      "compositor/imports": "error",
      // The compiler checks names, in JavaScript too.
      "no-undef": "off",
      "@typescript-eslint/consistent-type-assertions": ["error", { assertionStyle: "never" }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "@typescript-eslint/restrict-template-expressions": [
        "error",
        {
          allowNumber: true,
          allowAny: false,
          allowBoolean: false,
          allowNever: false,
          allowNullish: false,
          allowRegExp: false,
        },
      ],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "no-multi-assign": "error",
      "no-restricted-syntax": ["error", ...PACKED],
    },
  },
  { files: ["{app,components}/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ["**/*.tsx"],
    rules: { "no-restricted-syntax": ["error", ...PACKED, KEY_AFTER_SPREAD] },
  },
  {
    files: ["app/**/*.tsx", "components/**/*-view.tsx"],
    rules: { "no-restricted-syntax": ["error", ...PACKED, KEY_AFTER_SPREAD, HOOK_ON_SERVER] },
  },
  {
    files: ["**/*.{test,spec}.{ts,tsx}"],
    rules: {
      "no-multi-assign": "off",
      "no-restricted-syntax": "off",
      "@typescript-eslint/consistent-type-assertions": "off",
      "@typescript-eslint/explicit-function-return-type": "off",
      "@typescript-eslint/no-non-null-assertion": "off",
      "@typescript-eslint/no-unsafe-argument": "off",
      "@typescript-eslint/no-unsafe-call": "off",
      "@typescript-eslint/restrict-plus-operands": "off",
      "@typescript-eslint/no-unsafe-assignment": "off",
      "@typescript-eslint/no-unsafe-member-access": "off",
      "@typescript-eslint/no-unsafe-return": "off",
      "@typescript-eslint/restrict-template-expressions": "off",
    },
  },
);
