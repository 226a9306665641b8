import { expect, test } from "vitest";
import { assertOwnSite, hostNameOf } from "./guard";

const check =
  (headers, onLoopback = true) =>
  () => {
    assertOwnSite({ host: "127.0.0.1:3000", ...headers }, ["mesh.example"], onLoopback);
  };

test.each([
  { host: "localhost:3000", origin: "http://localhost:3000" },
  { host: "[::1]:3000" },
  { host: "Mesh.example", origin: "https://mesh.example" },
  { origin: "https://mesh.example" },
  { "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate" },
])("answers %j", (headers) => {
  expect(check(headers)).not.toThrow();
});

test.each([
  { host: "rebound.example:3000" },
  { host: "127.0.0.1.rebound.example" },
  { host: "rebound.example@localhost" },
  { host: undefined },
  { host: "192.0.2.7:3000" },
  { origin: "https://other.example" },
  { origin: "http://127.0.0.1:4000" },
  { origin: "null" },
  { "sec-fetch-site": "cross-site", "sec-fetch-mode": "no-cors" },
])("refuses %j", (headers) => {
  expect(check(headers)).toThrow("Compositor does not answer");
});

test("answers to any of the machine's addresses when it listens beyond loopback", () => {
  expect(check({ host: "192.0.2.7:3000" }, false)).not.toThrow();
  expect(check({ host: "rebound.example" }, false)).toThrow("--allow-host");
});

test.each([
  ["Mesh.Example", "mesh.example"],
  ["mesh.example:8443", "mesh.example:8443"],
  ["https://mesh.example/", "mesh.example"],
  ["é.example", "xn--9ca.example"],
])("answers to a name that was given as %s", (given, host) => {
  expect(() => assertOwnSite({ host }, [hostNameOf(given)], true)).not.toThrow();
});
