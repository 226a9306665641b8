import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nkeys } from "@nats-io/transport-node";
import { describe, expect, onTestFinished, test } from "vitest";
import { root } from "@/scripts/root.js";
import { createAgent } from "@/testing/agent-folder";
import { makeCertificate, OPENSSL } from "@/testing/certificate";
import { collecting, natsForTest, replicaOn } from "@/testing/cluster";
import { NATS_SERVER } from "@/testing/nats";
import { scratchFolder } from "@/testing/watching";
import { connectNats } from "./connect";
import { retireHost } from "./retire";
import { publishFailureOf } from "./retry";
import { SUBJECTS } from "./streams";

/** With patience, so that an error shows that waiting was rightly not tried. */
const reach = (settings, patienceMs = Infinity) =>
  connectNats(settings, { name: "test", patienceMs }).then(({ nats }) => nats.close());

function fileWith(text) {
  const file = join(scratchFolder(), "secret");
  writeFileSync(file, text);
  return file;
}

/** A JSON Web Token as NATS's own tools make it. */
function jwtOf(issuer, subject, nats) {
  const encoded = (value) => Buffer.from(value).toString("base64url");
  const claims = {
    iat: 1,
    jti: "0",
    iss: issuer.getPublicKey(),
    sub: subject.getPublicKey(),
    nats: { ...nats, version: 2 },
  };
  const body = [{ typ: "JWT", alg: "ed25519-nkey" }, claims]
    .map((part) => encoded(JSON.stringify(part)))
    .join(".");
  return `${body}.${encoded(issuer.sign(Buffer.from(body)))}`;
}

/** A server that has the manual's user for a collector, and one without limits for replicas. */
async function withManualsUser() {
  const manual = readFileSync(join(root, "docs/deploying.md"), "utf8");
  const north = /\{ user: north[^`]+/.exec(manual)[0].replace("…", "n");
  const users = `authorization { users: [{ user: replica, password: r }, ${north}] }`;
  const [url] = (await natsForTest(users)).urls;
  const as = (login) => ({ servers: [url.replace("//", `//${login}@`)] });
  return { asReplica: as("replica:r"), asNorth: as("north:n") };
}

describe.skipIf(!NATS_SERVER)("NATS", () => {
  test.each([
    ['user: ana, password: "p@ss"', "ana:p%40ss"],
    ['user: ana, password: "100%sure"', "ana:100%sure"],
    ["token: sesame", "sesame"],
  ])(
    "takes a login from the address for { %s }, and never repeats a wrong one",
    async (rule, login) => {
      const [url] = (await natsForTest(`authorization { ${rule} }`)).urls;
      await reach({ servers: [url.replace("//", `//${login}@`)] });
      await expect(reach({ servers: [url.replace("//", "//ana:wrong@")] })).rejects.toThrow(
        /^(?!.*wrong).*Authorization Violation/,
      );
    },
  );

  test("is not said to lack JetStream when only a stream is missing", async () => {
    const { bus } = await natsForTest();
    const { js, nats } = await connectNats(bus, { name: "test", patienceMs: 0 });
    const failure = await js.publish("compositor.journal", "").catch(publishFailureOf);
    await nats.close();
    expect(failure).toBe("its stream is missing, or has no leader");
  });

  test("takes an NKey's seed, and names a file that is none", async () => {
    const user = nkeys.createUser();
    const { bus } = await natsForTest(
      `authorization { users: [{ nkey: ${user.getPublicKey()} }] }`,
    );
    await reach({ ...bus, creds: fileWith(`${Buffer.from(user.getSeed()).toString()}\r\n`) });
    await expect(reach({ ...bus, creds: fileWith("hello") })).rejects.toThrow("holds neither");
    await expect(reach({ ...bus, creds: join(scratchFolder(), "absent") })).rejects.toThrow(
      "does not exist",
    );
  });

  test("takes a credentials file", async () => {
    const [operator, system, account, user] = [
      nkeys.createOperator(),
      nkeys.createAccount(),
      nkeys.createAccount(),
      nkeys.createUser(),
    ];
    const unlimited = { subs: -1, data: -1, payload: -1 };
    const limits = { ...unlimited, conn: -1 };
    const accounts = [system, account].map(
      (each) => `${each.getPublicKey()}: "${jwtOf(operator, each, { type: "account", limits })}"`,
    );
    const { bus } = await natsForTest(`
      operator: "${jwtOf(operator, operator, { type: "operator" })}"
      system_account: ${system.getPublicKey()}
      resolver: MEMORY
      resolver_preload { ${accounts.join("\n")} }`);
    const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
    const creds =
      block("NATS USER JWT", jwtOf(account, user, { type: "user", ...unlimited })) +
      block("USER NKEY SEED", Buffer.from(user.getSeed()).toString());
    for (const text of [creds, creds.replaceAll("\n", "\r\n")])
      await reach({ ...bus, creds: fileWith(text) });
    await expect(reach(bus)).rejects.toThrow("Authorization Violation");
  });

  test.skipIf(!OPENSSL)(
    "speaks TLS both ways, and refuses a server that it cannot verify",
    async () => {
      const folder = scratchFolder();
      const [server, client] = ["server", "client"].map((name) => makeCertificate(folder, name));
      const files = `cert_file: "${server.cert}", key_file: "${server.key}", ca_file: "${client.cert}"`;
      const { bus } = await natsForTest(`tls { ${files}, verify: true }`);
      await reach({ ...bus, ca: server.cert, ...client });
      await expect(reach({ ...bus, ca: client.cert, ...client })).rejects.toThrow(/certificate/);
      await expect(reach({ ...bus, ca: server.cert }, 0)).rejects.toThrow("Cannot connect");

      const [plain] = (await natsForTest()).urls;
      await expect(reach({ servers: [plain.replace("nats:", "tls:")] })).rejects.toThrow(/tls/i);
    },
  );

  test("lets a collector work with only the permissions that the manual gives it", async () => {
    const { asReplica, asNorth } = await withManualsUser();
    const replica = await replicaOn(asReplica);
    const paths = [createAgent(scratchFolder(), "heron").folder];
    await collecting({ bus: asNorth, paths });
    await expect.poll(() => replica.total("agents")).toBe(1);
    expect(
      await replica.commands.breaker.set("ana", { paused: true, agent: "heron", reason: null }),
    ).toEqual({ failure: null });
    await expect.poll(() => replica.all("agents")).toMatchObject([{ status: "paused" }]);
    await expect(collecting({ bus: asNorth, paths })).rejects.toThrow("Another collector");
    await expect(retireHost(asReplica, "north")).rejects.toThrow("Stop the collector");
  });

  test("does not let that collector publish elsewhere by answering its own request", async () => {
    const { asReplica, asNorth } = await withManualsUser();
    const [{ nats: replica }, { nats: north }] = await Promise.all(
      [asReplica, asNorth].map((bus) => connectNats(bus, { name: "test", patienceMs: 0 })),
    );
    onTestFinished(() => replica.close().then(() => north.close()));
    const elsewhere = replica.subscribe("elsewhere");
    await replica.flush();
    const own = north.subscribe(SUBJECTS.ping("north"), { max: 1 });
    north.publish(SUBJECTS.ping("north"), "", { reply: "elsewhere" });
    for await (const request of own) request.respond();
    await north.flush();
    await replica.flush();
    expect(elsewhere.getReceived()).toBe(0);
  });
});
