import { ESLint } from "eslint";
import tseslint from "typescript-eslint";
import { describe, expect, it } from "vitest";
import { root } from "./root.js";

// The files linted here do not exist, so the compiler has no types for them.
const eslint = new ESLint({ cwd: root, overrideConfig: tseslint.configs.disableTypeChecked });

async function violations(filePath: string, code: string) {
  const messages = (await eslint.lintText(code, { filePath })).flatMap((file) => file.messages);
  expect(messages.filter((message) => message.fatal)).toEqual([]);
  return messages.filter((message) => message.ruleId === "compositor/imports");
}

describe("the project's lint configuration", () => {
  it.each([
    ["lib/a.ts", "@/server/b"],
    ["lib/a.ts", "@/components/b"],
    ["lib/a.ts", "node:fs"],
    ["lib/a.ts", "path"],
    ["lib/a.ts", "react"],
    ["server/a.ts", "@/components/b"],
    ["server/a.ts", "@/app/b"],
    ["components/tabs/shell/a.tsx", "@/server/b"],
    ["components/tabs/shell/a.tsx", "@/app/b"],
    ["components/ui/a.tsx", "@/lib/b"],
    ["components/ui/a.tsx", "@/components/tabs/shell/b"],
    ["components/tabs/pulse/a.tsx", "@/components/tabs/meta/b"],
    ["components/records/list/a.tsx", "@/components/records/drawer/b"],
    ["server/index/a.ts", "@/server/queries/b"],
    ["server/index/derive/a.ts", "@/server/index/compact/b"],
    ["server/unlisted/a.ts", "@/server/platform/b"],
    ["server/cli/a.ts", "@/demo/b"],
    ["lib/model/a.ts", "@/lib/list/b"],
    ["server/index/a.ts", "../b"],
    ["lib/a.ts", "@/lib/../server/b"],
  ])("rejects %s importing %s", async (file, specifier) => {
    expect(await violations(file, `import "${specifier}";`)).toHaveLength(1);
  });

  it.each([
    ["app/a.tsx", "@/components/tabs/pulse/b"],
    ["app/a.tsx", "@/server/b"],
    ["server/a.ts", "@/lib/b"],
    ["server/a.ts", "node:fs"],
    ["server/queries/search/a.ts", "@/server/index/b"],
    ["lib/a.ts", "zod"],
    ["components/tabs/pulse/a.tsx", "@/components/ui/b"],
    ["components/tabs/pulse/a.tsx", "@/lib/b"],
    ["components/ui/a.tsx", "./b"],
  ])("accepts %s importing %s", async (file, specifier) => {
    expect(await violations(file, `import "${specifier}";`)).toEqual([]);
  });

  it.each([
    'await import("@/server/b");',
    'export * from "@/server/b";',
    'export { b } from "@/server/b";',
    'export type B = import("@/server/b").B;',
  ])("is not sidestepped by %s", async (code) => {
    expect(await violations("lib/a.ts", code)).toHaveLength(1);
  });
});
