import { renderToStaticMarkup as html } from "react-dom/server";
import { expect, test } from "vitest";
import { PsqScores } from "./psq-profile";

test.each([
  [false, "Its scorer says so: excluded."],
  [null, "No composite was given."],
])("a profile with no composite and usable %s says: %s", (usable, words) => {
  const composite = { composite: null, scale: "0-100", status: "excluded", usable };
  const profile = { ...composite, dimensions: [], limitations: [] };
  expect(html(<PsqScores profile={profile} />)).toContain(words);
});
