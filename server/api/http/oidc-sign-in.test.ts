import { expect, test, vi } from "vitest";
import { freePorts } from "@/testing/nats";
import { servicesOn, serving } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";

const ORIGIN = "https://mesh.example";
const WANTED = `${ORIGIN}/operations/inbox?wall=on&q=a%26b`;

test.each([
  ["on the way to the provider", `?next=${encodeURIComponent(WANTED)}`, WANTED],
  ["on the way back", "/callback?state=s&code=c", WANTED],
  ["after it has been begun again", "/callback?state=earlier&code=c", WANTED],
  ["on the way to another site", "?next=https://other.example/", ORIGIN],
])("a sign-in that fails %s remembers where the next try may go", async (_, step, next) => {
  vi.spyOn(console, "error").mockReturnValue();
  const [port] = await freePorts(1);
  const oidc = {
    issuer: `http://127.0.0.1:${port}`,
    clientId: "compositor",
    clientSecret: null,
    roles: {},
    sessionHours: 1,
    origin: () => ORIGIN,
  };
  const { engine } = await watching(scratchFolder());
  const policy = { exposed: true, public: false, token: null, oidc };
  const url = await serving(servicesOn(engine, { policy }));

  const pending = new URLSearchParams({ verifier: "v", state: "s", nonce: "n", next: WANTED });
  const { headers } = await fetch(`${url}/sign-in/oidc${step}`, {
    headers: { cookie: `compositor-sign-in=${encodeURIComponent(pending.toString())}` },
    redirect: "manual",
  });
  const { pathname, searchParams } = new URL(headers.get("location") ?? "", url);
  expect([pathname, searchParams.has("failed"), searchParams.get("next")]).toEqual([
    "/sign-in",
    true,
    next,
  ]);
});
