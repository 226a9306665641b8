import { expect, test } from "vitest";
import { packages } from "@/package-lock.json";

const PERMISSIVE = /^(MIT|Apache-2\.0|BSD-[23]-Clause|0BSD|ISC|OFL-1\.1)$/;

/** Other packages bring these along. None is in Compositor's own package. */
const TOLERATED = {
  // Next's optional image optimiser, which is turned off and never loaded.
  "@img/sharp-*": "LGPL-3.0-or-later",
  // Next's table of browsers: data, not code.
  "caniuse-lite": "CC-BY-4.0",
  // In the public domain. NATS's client signs with it.
  tweetnacl: "Unlicense",
};

function isAllowed(name: string, expression = "none"): boolean {
  const tolerated = TOLERATED[name.replace(/^(@img\/sharp-).*/, "$1*")];
  const allowed = (licence) => PERMISSIVE.test(licence) || licence === tolerated;
  const choices = expression.replace(/^\((.*)\)$/, "$1").split(" OR ");
  return choices.some((choice) => choice.split(" AND ").every(allowed));
}

test("everything that is installed to run has a permissive licence", () => {
  const installed = Object.entries(packages).filter(([, { dev }]) => !dev);
  expect(installed.map(([path]) => path)).toContain("node_modules/next");
  const refused = installed
    .filter(([path, { license }]) => !isAllowed(path.replace(/.*node_modules\//, ""), license))
    .map(([path, { license }]) => `${path}: ${license}`);
  expect(refused).toEqual([]);
});

test.each(["GPL-3.0", "MIT AND LGPL-3.0-or-later", "MPL-2.0", undefined])(
  "%s is refused",
  (licence) => {
    expect(isAllowed("some-package", licence)).toBe(false);
  },
);
