import { Command } from "commander";
import { expect, test } from "vitest";
import { withOidcOptions } from "./oidc-options";

const rolesIn = (text) =>
  withOidcOptions(new Command().exitOverride().configureOutput({ writeErr: () => undefined }))
    .parse(["--oidc-role", text], { from: "user" })
    .opts().oidcRole;

test("a group's name may hold commas, as one from a directory does", () => {
  expect(rolesIn("group:cn=ops,dc=reef=operator, *@reef.example=viewer,")).toEqual({
    "group:cn=ops,dc=reef": "operator",
    "*@reef.example": "viewer",
  });
});

test("a directory's group may be named after a role", () => {
  expect(rolesIn("group:cn=operator,ou=groups,dc=reef=operator,group:lab=viewer")).toEqual({
    "group:cn=operator,ou=groups,dc=reef": "operator",
    "group:lab": "viewer",
  });
});

test.each([
  ["group:a=operator,cn=x=operator", "cn=x"],
  ["group:cn=ops,dc=reef=operator, cn=lab,dc=reef=viewer", "cn=lab,dc=reef"],
])("%s is refused, with the group that lacks its prefix", (text, group) => {
  expect(() => rolesIn(text)).toThrow(`"${group}" lacks "group:"`);
});

test.each([
  "group:ops=operater,group:lab=viewer",
  "group:ops,ana@reef.example=viewer",
  "group:ops=operator,lab=viewer",
  "ana@reef.example=viewer,cn=ops,dc=reef=operator",
  "group:ops=viewer,lab=viewer,crew=operator",
  "group:cn=viewer,lab=operator",
])("the mistake in %s is not taken for a group's name", (text) => {
  expect(() => rolesIn(text)).toThrow("Write it as group:NAME=ROLE");
});
