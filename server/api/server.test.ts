import { expect, test } from "vitest";
import { CSRF_HEADER } from "@/lib/api/access";
import { createAgent } from "@/testing/agent-folder";
import { servicesOn, serving, view } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { openKeyring } from "./auth/keyring";
import { PER_MINUTE } from "./auth/limits";

async function setUp(policy = {}) {
  const agent = createAgent(scratchFolder(), "heron");
  const mesh = await watching(agent.folder);
  const services = servicesOn(mesh.engine, {
    policy: { exposed: true, public: false, token: "chosen", ...policy },
  });
  const url = await serving(services);
  const get = (path, headers = {}) => fetch(url + path, { headers, redirect: "manual" });
  return {
    agent,
    mesh,
    url,
    get,
    authenticator: services.authenticator,
    keyring: services.authenticator.keyring,
  };
}

const bearer = (key) => ({ authorization: `Bearer ${key}` });

test("beyond loopback everything but the way in takes a credential", async () => {
  const { get, keyring } = await setUp();
  const paths = [
    "/api/v1/messages",
    "/api/v1/events",
    "/meta",
    "/sign-in",
    "/api/health",
    "/_next/static/../../api/v1/messages",
  ];
  const statuses = (headers) =>
    Promise.all(paths.map(async (path) => (await get(path, headers)).status));
  expect(await statuses({})).toEqual([401, 401, 303, 200, 200, 401]);
  expect(await statuses(bearer("chosen"))).toEqual(Array(6).fill(200));
  expect(await statuses(bearer(await keyring.create("ana", "wall", "viewer")))).toEqual(
    Array(6).fill(200),
  );
});

test("a link signs in once, with a cookie that acts only along with its CSRF token", async () => {
  const { get, keyring, authenticator } = await setUp();
  const link = `/sign-in?token=${await keyring.issueLink("ana", "bo")}`;
  expect(keyring.hasOperator()).toBe(false);
  const given = (await get(link)).headers.get("set-cookie");
  expect(given).toMatch(/HttpOnly; SameSite=Lax/);
  expect((await get(link)).headers.get("location")).toBe("/sign-in?spent=true");
  expect(keyring.hasOperator()).toBe(true);

  const sent =
    (extra = {}) =>
    (name) =>
      ({ cookie: given.split(";")[0], ...extra })[name] ?? null;
  const { csrf } = authenticator.identify(sent());
  expect(() => authenticator.authorise(sent(), "operator")).toThrow("CSRF");
  expect(() => authenticator.authorise(sent({ [CSRF_HEADER]: "guess" }), "operator")).toThrow(
    "CSRF",
  );
  expect(authenticator.authorise(sent({ [CSRF_HEADER]: csrf }), "operator")).toBe("bo");

  await keyring.revoke("ana", "bo");
  await keyring.create("ana", "bo", "operator");
  expect(authenticator.identify(sent())).toBeNull();
});

test("links and sessions run out", async () => {
  const { mesh, keyring } = await setUp();
  const link = await keyring.issueLink("ana", "bo");
  const session = await keyring.signIn(await keyring.create("ana", "cy", "viewer"));
  const later = (days) => openKeyring(mesh.engine.journal, () => Date.now() + days * 86_400_000);
  expect(await later(2).signIn(link)).toBeNull();
  expect([later(29).bySession(session)?.name, later(31).bySession(session)]).toEqual(["cy", null]);
});

test("each stream carries its own tiers, and revoking a key ends its stream alone", async () => {
  const { agent, url, keyring } = await setUp();
  const [viewer, researcher] = await Promise.all(
    ["viewer", "researcher"].map(async (role) =>
      view(`${url}/api/v1/events`, bearer(await keyring.create("ana", role, role))),
    ),
  );
  const heard = (each) => JSON.stringify(each.events);
  await expect.poll(() => [viewer, researcher].every(({ events }) => events.length > 0)).toBe(true);

  agent.exec(
    "INSERT INTO lessons (title) VALUES ('Private lesson'); INSERT INTO decision_chain (decision_key) VALUES ('public-decision')",
  );
  await expect
    .poll(() => [heard(viewer), heard(researcher)])
    .toEqual([
      expect.stringContaining("public-decision"),
      expect.stringContaining("Private lesson"),
    ]);
  expect(heard(viewer)).not.toContain("Private lesson");

  await keyring.revoke("ana", "researcher");
  await expect.poll(() => researcher.ended).toBe(true);
  expect(viewer.ended).toBe(false);
});

test("an ended session does not fall back to anonymous reading", async () => {
  const { get, keyring } = await setUp({ exposed: false });
  const key = await keyring.create("ana", "wall", "viewer");
  const cookie = (await get(`/sign-in?token=${key}`)).headers.get("set-cookie").split(";")[0];
  await keyring.revoke("ana", "wall");
  expect((await get("/api/v1/events", { cookie })).status).toBe(401);
  expect((await get("/wisdom", { cookie })).headers.get("location")).toBe(
    "/sign-in?next=%2Fwisdom",
  );
  // Encoding triples each slash, and a proxy would refuse so long a header.
  const long = await get(`/wisdom?q=${"/".repeat(200_000)}`, { cookie });
  expect(long.headers.get("location")).toBe("/sign-in");
  expect((await get("/wisdom")).status).toBe(200);
});

test("a revoked key that is tried again and again does not lock out the token", async () => {
  const { get, keyring } = await setUp({ exposed: false });
  const key = await keyring.create("ana", "wren", "reporter");
  await keyring.revoke("ana", "wren");
  for (let n = 0; n < PER_MINUTE.failures; n++) await get("/", bearer(key));
  expect((await get("/", bearer(key))).status).toBe(429);
  expect((await get("/", bearer("chosen"))).status).toBe(200);
});

test("the token cannot be guessed faster from many addresses", async () => {
  const { get } = await setUp({ proxied: true });
  const status = async (key, n) =>
    (await get("/", { ...bearer(key), "x-forwarded-for": `192.0.2.${n}` })).status;
  for (let n = 0; n < PER_MINUTE.tokenGuesses; n++) expect(await status("guess", n)).toBe(401);
  expect([await status("guess", 200), await status("chosen", 201)]).toEqual([429, 429]);
});

test.each([true, false])(
  "guessing is cut off, but locks out no key or session; exposed: %s",
  async (exposed) => {
    const { get, keyring } = await setUp({ exposed });
    const status = async (key) => (await get("/api/v1/agents", bearer(key))).status;
    for (let n = 0; n < PER_MINUTE.failures; n++) expect(await status(`guess-${n}`)).toBe(401);
    const refused = await get("/api/v1/agents", bearer("guess"));
    expect([refused.status, Number(refused.headers.get("retry-after")) > 0]).toEqual([429, true]);
    expect([
      await status("chosen"),
      await status(await keyring.create("ana", "bo", "viewer")),
    ]).toEqual([429, 200]);
    const signedIn = await get(`/sign-in?token=${await keyring.issueLink("ana", "cy")}`);
    const cookie = signedIn.headers.get("set-cookie").split(";")[0];
    expect((await get("/api/v1/agents", { cookie })).status).toBe(200);
  },
);

test("every answer has a content policy with a nonce of its own", async () => {
  const { get } = await setUp({ exposed: false });
  const [first, second] = await Promise.all(
    ["/", "/"].map(async (path) => (await get(path)).headers.get("content-security-policy")),
  );
  expect(first).toMatch(/^default-src 'none'; script-src 'nonce-[^']+' 'strict-dynamic';/);
  expect(second).not.toBe(first);
});
