import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "tailwindcss";
import { expect, test } from "vitest";

test("a border's colour overrides the tone of a stripe", async () => {
  const theme = readFileSync(join(import.meta.dirname, "theme.css"), "utf8");
  const stripe = /@utility stripe \{.*?\}/s.exec(theme)[0];
  const compiler = await compile(
    `@theme { --spacing: 4px; --color-ink: #fff; } @tailwind utilities; ${stripe}`,
  );
  // Tailwind orders rules by their properties, and the later rule wins.
  expect(compiler.build(["stripe", "border-ink"])).toMatch(/\.stripe \{.*\.border-ink \{/s);
});
