import { expect } from "@playwright/test";
import { createAgent } from "@/testing/agent-folder";
import { ask } from "@/testing/asking";
import { freePorts } from "@/testing/nats";
import { test as base } from "./support/cluster";
import { CLIENT, startProvider } from "./support/identity-provider";
import { HAS_NGINX, startNginx } from "./support/nginx";
import { button, command, connectionOf, panel, visit } from "./support/operator";

/** Starts a provider, and Compositor behind nginx with TLS, on another site than the provider. */
const test = base.extend({
  team: async ({ serve, scratch, allowBrowserError }, provide) => {
    base.skip(!HAS_NGINX, "nginx or openssl is not installed.");
    allowBrowserError(/net::ERR_|status of (401|502)/);
    const [port] = await freePorts(1);
    const origin = `https://localhost:${port}`;
    const provider = await startProvider([origin]);
    const stops = [provider.stop];
    await provide(async ({ paths = [], args = [], issuer = provider.issuer } = {}) => {
      const options = {
        paths,
        args: [
          ...["--no-demo", "--trust-proxy", "--public-url", origin, "--oidc-issuer", issuer],
          ...["--oidc-client-id", CLIENT.id, "--oidc-role", "group:ops=operator"],
          ...["--oidc-role", "*@reef.example=researcher", ...args],
        ],
        env: { COMPOSITOR_OIDC_CLIENT_SECRET: CLIENT.secret },
      };
      const compositor = await serve(options);
      stops.push(startNginx(scratch, port, compositor.url).stop);
      return { compositor, provider, origin, options };
    });
    for (const stop of stops) stop();
  },
});

test.use({ ignoreHTTPSErrors: true });

async function beginSignIn(page, url) {
  await expect.poll(() => page.request.get(url).then((got) => got.ok(), String)).toBe(true);
  await page.goto(url, { waitUntil: "networkidle" });
  await page.getByRole("button", { name: /^Sign in with/ }).click();
}

async function signInAs(page, url, account) {
  await beginSignIn(page, url);
  await page.getByRole("link", { name: account, exact: true }).click();
}

test("a person signs in, decides under their name, and ends another's session", async ({
  page,
  browser,
  team,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  ask(agent);
  const { compositor, origin } = await team({ paths: [agent.folder] });
  await signInAs(page, `${origin}/operations/inbox`, "ana");
  await expect(connectionOf(page)).toHaveText("Live");
  await expect(page).toHaveURL(/\/operations\/inbox/);
  await button(page, "Approve").click();
  await button(page, "Confirm approval").click();
  await expect(page.getByText(/Approved by ana@reef.example/).first()).toBeVisible();

  const other = await browser.newPage({ ignoreHTTPSErrors: true });
  await signInAs(other, `${origin}/operations/access`, "bo");
  await expect(panel(other, "You")).toContainText("bo@reef.example, with the researcher role");

  await compositor.restart();
  await visit(other, origin);
  await visit(page, `${origin}/operations/access`);
  await button(page, "Sign out bo@reef.example").click();
  await expect(panel(page, "People").getByRole("listitem")).toHaveText([/^ana@reef.example/]);
  await expect(other.getByText("Your session has ended")).toBeVisible();
  await other.close();
  const audit = await (await page.request.get(`${origin}/api/v1/audit?q=Ended`)).json();
  expect(audit.items).toMatchObject([{ actor: "ana@reef.example" }]);
});

test("no mapping means no access, and an unverified address counts for nothing", async ({
  page,
  context,
  team,
}) => {
  const { origin } = await team();
  for (const account of ["stranger", "unverified"]) {
    await context.clearCookies();
    await signInAs(page, origin, account);
    await expect(page.getByText("Your account has no role here.")).toBeVisible();
    expect((await page.request.get(`${origin}/api/v1/agents`)).status()).toBe(401);
  }
});

test("a code works once, and a session ends when its time is up", async ({
  page,
  context,
  team,
}) => {
  const { origin, compositor } = await team({ args: ["--oidc-session-hours", "0.001"] });
  await beginSignIn(page, `${origin}/sign-in?next=//elsewhere.invalid`);
  await page.getByRole("link", { name: "ana", exact: true }).waitFor();
  const attempt = await context.cookies(`${origin}/sign-in/oidc`);
  const returning = page.waitForRequest(/callback\?code=/);
  await page.getByRole("link", { name: "ana", exact: true }).click();
  const callback = await returning;
  const headers = await (await callback.response()).allHeaders();
  expect(headers.location).toBe(`${origin}/`);
  expect(headers["set-cookie"]).toMatch(/=cmp_.*Secure/);
  await expect
    .poll(async () => (await page.request.get(`${origin}/api/v1/agents`)).status())
    .toBe(401);

  // Without the cookie of the attempt, Compositor refuses it. With that, the provider does.
  for (const [cookies, logged] of [
    [[], "not begun in this browser"],
    [attempt, "invalid_grant"],
  ]) {
    await page.goto("about:blank");
    await context.clearCookies();
    await context.addCookies(cookies);
    await page.goto(callback.url());
    await expect(page.getByText("That sign-in was used already")).toBeVisible();
    await expect.poll(compositor.output).toContain(logged);
  }
});

test("a wrong issuer is refused, and named in the log", async ({ page, team }) => {
  const other = await startProvider(["https://localhost"]);
  try {
    const issuer = other.issuer.replace("127.0.0.1", "localhost");
    const { origin, compositor } = await team({ issuer });
    await beginSignIn(page, origin);
    await expect(page.getByText("does not fit Compositor's settings")).toBeVisible();
    await expect.poll(compositor.output).toMatch(/failed\. .*issuer/);
  } finally {
    other.stop();
  }
});

test("while the provider is down, the page says so and a link still signs in", async ({
  page,
  team,
}) => {
  const { origin, provider, compositor } = await team();
  provider.stop();
  await beginSignIn(page, origin);
  await expect(page.getByText("The identity provider cannot be reached.")).toBeVisible();
  await visit(page, command(compositor, "sign-in", "--url", origin).output);
});

test("a session works on every replica, and ends on each", async ({
  page,
  team,
  cluster,
  serve,
}) => {
  const { origin, options } = await team({ args: cluster.args });
  const second = await serve(options);
  await signInAs(page, `${origin}/operations/access`, "ana");
  await expect(connectionOf(page)).toHaveText("Live");
  const cookies = await page.context().cookies(origin);
  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  const onSecond = async () =>
    (await fetch(`${second.url}/api/v1/people`, { headers: { cookie } })).status;
  await expect.poll(onSecond).toBe(200);
  await button(page, "Sign out ana@reef.example").click();
  await expect.poll(onSecond).toBe(401);
});
