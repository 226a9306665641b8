import { expect, test } from "vitest";
import { linkOriginOf } from "./listen";

test.each([
  ["http://0.0.0.0:3000", "http://127.0.0.1:3000"],
  ["http://[::]:3000", "http://[::1]:3000"],
  ["http://10.0.0.0:3000", "http://10.0.0.0:3000"],
])("the links of a server at %s begin with %s", (url, origin) => {
  expect(linkOriginOf(url)).toBe(origin);
});
