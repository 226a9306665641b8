import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { findProgram } from "@/scripts/find-program.js";
import { KEPT_CHANGES } from "@/server/index/change-log";
import { createAgent } from "@/testing/agent-folder";
import { servicesOn, serving, view } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { listen } from "./listen";

const NGINX = findProgram("nginx");

const types = (viewer) => viewer.events.map(({ type }) => type);
const lessons = (viewer) =>
  viewer.events
    .flatMap((event) => event.changes ?? [])
    .filter(({ before, after }) => (after ?? before).kind === "lessons")
    .map(({ before, after }) => `${before?.title ?? ""}>${after?.title ?? ""}`);

async function setUp() {
  const agent = createAgent(scratchFolder(), "heron");
  const mesh = await watching(agent.folder);
  const origin = await serving(servicesOn(mesh.engine));
  return { agent, mesh, origin, url: `${origin}/api/v1/events` };
}

test("carries each changed record, and the summary that follows from it", async () => {
  const { agent, url } = await setUp();
  const viewer = view(url);
  await expect.poll(() => types(viewer).slice(0, 2)).toEqual(["hello", "summary"]);

  agent.insert("lessons", { title: "One\n\nevent: reset" });
  await expect.poll(() => lessons(viewer)).toEqual([">One\n\nevent: reset"]);
  await expect
    .poll(() => viewer.events.findLast((event) => event.patch?.counts)?.patch.counts.lessons)
    .toEqual([1]);
  agent.exec("DELETE FROM lessons");
  await expect.poll(() => lessons(viewer).at(-1)).toBe("One\n\nevent: reset>");
  expect(types(viewer)).not.toContain("reset");
});

test("resumes from Last-Event-ID with nothing lost and nothing repeated, across a restart too", async () => {
  const { agent, mesh, url } = await setUp();
  const first = view(url);
  await expect.poll(() => first.ids).not.toEqual([]);
  agent.insert("lessons", { title: "Seen" });
  await expect.poll(() => lessons(first)).toEqual([">Seen"]);
  first.close();

  agent.insert("lessons", { title: "While away" });
  await expect.poll(() => mesh.total("lessons")).toBe(2);
  mesh.stop();
  agent.insert("lessons", { title: "While down" });
  const restarted = await watching(agent.folder, mesh.settings);

  const second = view(`${await serving(servicesOn(restarted.engine))}/api/v1/events`, {
    "last-event-id": first.ids.at(-1),
  });
  agent.insert("lessons", { title: "After" });
  await expect.poll(() => lessons(second)).toEqual([">While away", ">While down", ">After"]);
  const ids = [...first.ids, ...second.ids];
  expect(ids).toEqual([...new Set(ids)]);
});

test.each(["nonsense", "another.3", "EPOCH.999999", "EPOCH.0"])(
  "tells a viewer at %s to reload",
  async (position) => {
    const { mesh, url } = await setUp();
    const viewer = view(
      `${url}?after=${position.replace("EPOCH", mesh.page("agents").position.split(".")[0])}`,
    );
    await expect
      .poll(() => viewer.events[0])
      .toMatchObject({ type: "reset", summary: { counts: { agents: 1 } } });
  },
);

test("tells a viewer to reload once the log has moved past it", async () => {
  const { agent, mesh, url } = await setUp();
  const { position } = mesh.page("lessons");
  agent.insert(
    "lessons",
    ...Array.from({ length: KEPT_CHANGES + 1 }, (_, n) => ({ title: `Lesson ${n}` })),
  );
  await expect.poll(() => mesh.total("lessons")).toBe(KEPT_CHANGES + 1);
  const viewer = view(`${url}?after=${position}`);
  await expect.poll(() => types(viewer)[0]).toBe("reset");
});

test("logs no error for a viewer who leaves while the first summary is made", async () => {
  const { mesh, origin, url } = await setUp();
  const logged = vi.spyOn(console, "error");
  onTestFinished(() => logged.mockRestore());
  let finish;
  const prepare = vi.spyOn(mesh.engine.views.full.channel, "prepare");
  prepare.mockReturnValueOnce(new Promise((resolve) => (finish = resolve)));
  const leaving = view(url);
  await expect.poll(() => prepare).toHaveBeenCalled();
  leaving.close();
  // By the time that it has answered this, the server has seen the first connection close.
  await fetch(`${origin}/api/v1/lessons`);
  finish();

  const staying = view(url);
  await expect.poll(() => types(staying)).toContain("summary");
  expect(logged).not.toHaveBeenCalled();
});

test("ends a long poll as soon as it has news", async () => {
  const { agent, mesh, url } = await setUp();
  const { position } = mesh.page("lessons");
  agent.insert("lessons", { title: "News" });
  await expect.poll(() => mesh.total("lessons")).toBe(1);
  const viewer = view(`${url}?once=true&after=${position}`);
  await expect.poll(() => viewer.ended).toBe(true);
  expect(lessons(viewer)).toEqual([">News"]);
});

test.skipIf(!NGINX)("flows through nginx with buffering and compression on", async () => {
  const { agent, origin } = await setUp();
  const placeholder = createServer();
  const front = await listen(placeholder, { host: "127.0.0.1", port: 0 });
  await once(placeholder.close(), "close");

  const prefix = scratchFolder();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${name};`,
  );
  writeFileSync(
    `${prefix}/nginx.conf`,
    `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
     http {
       access_log off; ${temporary.join(" ")} proxy_buffering on; gzip on; gzip_types *; gzip_min_length 0;
       server { listen ${new URL(front).host}; location / { proxy_pass ${origin}; } }
     }`,
  );
  const nginx = spawn(NGINX, ["-p", prefix, "-c", "nginx.conf"], { stdio: "ignore" });
  onTestFinished(() => void nginx.kill());
  await expect.poll(() => fetch(front).then(({ ok }) => ok)).toBe(true);

  const response = await fetch(`${front}/api/v1/events`, {
    headers: { "accept-encoding": "gzip" },
  });
  expect(response.headers.get("content-encoding")).toBe("gzip");
  agent.insert("lessons", { title: "Through the proxy" });
  let received = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    received += text;
    if (received.includes("Through the proxy")) break;
  }
  expect(received).toContain("event: changes");
});
