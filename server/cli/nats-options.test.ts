import { Command } from "commander";
import { expect, test } from "vitest";
import { withNatsOptions } from "./nats-options";

const serversIn = (address) =>
  withNatsOptions(new Command().exitOverride()).parse(["--nats", address], { from: "user" }).opts()
    .nats;

test.each(["nats://to/ken@bus.example", "ana:12#3@bus.example", "tls://ana:a?b@bus.example"])(
  "the login in %s is refused, and not taken for a host",
  (address) => expect(() => serversIn(address)).toThrow("write / as %2F"),
);

test("an encoded login is taken, and so is a slash at the end", () => {
  expect(serversIn("to%2Fken@a.example,nats://b.example/")).toEqual([
    "nats://to%2Fken@a.example",
    "nats://b.example/",
  ]);
});
