import { execFile, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { root } from "@/scripts/root.js";
import { createAgent } from "@/testing/agent-folder";
import { test } from "./support/fixtures";
import { visit } from "./support/operator";
import { launchServer } from "./support/server-process";

const run = async (cwd, program, args, env = {}) =>
  (
    await promisify(execFile)(program, args, {
      cwd,
      env: { ...process.env, ...env },
      maxBuffer: 2 ** 26,
    })
  ).stdout;

/** Users download SQLite's addon ready built. This offers the clone's own in its place. */
async function prebuiltAddon(scratch) {
  const addon = join(root, "node_modules", "better-sqlite3");
  const { version } = JSON.parse(readFileSync(join(addon, "package.json"), "utf8"));
  const runtime = `node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const archive = join(scratch, `better-sqlite3-v${version}-${runtime}.tar.gz`);
  await run(addon, "tar", ["-czf", archive, "build/Release/better_sqlite3.node"]);
  return { npm_config_better_sqlite3_local_prebuilds: scratch };
}

const PACKAGES = {
  async "npm pack's tarball"(scratch) {
    const said = await run(root, "npm", ["pack", "--pack-destination", scratch]);
    return join(scratch, said.trim().split("\n").at(-1));
  },
  "a git URL": () => `git+${pathToFileURL(root).href}`,
};

const stampsIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map(
    (path) => `${path} ${statSync(join(folder, path)).mtimeMs}`,
  );

for (const [name, packageOf] of Object.entries(PACKAGES)) {
  test(`installed from ${name}, it serves the demo and real agents`, async ({ page, scratch }) => {
    test.skip(name.includes("git") && !existsSync(join(root, ".git")), "This is not a clone.");
    test.setTimeout(20 * 60_000);
    const folder = join(scratch, "empty folder");
    mkdirSync(folder);
    await run(folder, "npm", ["init", "-y"]);
    await run(folder, "npm", ["pkg", "set", "--json", "allowScripts.better-sqlite3=true"]);
    const install = [
      "install",
      "--no-audit",
      "--no-fund",
      "--prefer-offline",
      "--allow-git=root",
      await packageOf(scratch),
    ];
    await run(folder, "npm", install, await prebuiltAddon(scratch));
    const installed = join(folder, "node_modules", "mesh-compositor");
    const before = stampsIn(installed);

    const cli = join(folder, "node_modules", ".bin", "compositor");
    const home = join(scratch, "home");
    const env = { HOME: home, XDG_DATA_HOME: "", COMPOSITOR_RUN_DIR: join(scratch, "run") };
    const agent = createAgent(scratch, "heron");
    agent.message("tides", "from-heron-001.json", { subject: "Slack water" });
    const meshes = [
      { paths: [], named: "lantern" },
      hasCorpus
        ? { paths: [corpusDir], named: "psy-session" }
        : { paths: [agent.folder], named: "heron" },
    ];
    for (const { paths, named } of meshes) {
      const args = [...paths, "--port", "0"];
      const server = await launchServer({ cli, args, cwd: folder, env, onOutput: () => undefined });
      try {
        await visit(page, `${server.url}/agents`);
        await expect(page.getByRole("link", { name: named }).first()).toBeVisible();
        const body = '{"sql": "SELECT count(*) > 0 FROM messages"}';
        const headers = { "content-type": "application/json" };
        const answer = await fetch(`${server.url}/api/v1/sql`, { method: "POST", headers, body });
        expect(await answer.json()).toMatchObject({ rows: [[1]] });
        await page.goto("about:blank");
      } finally {
        await server.stop();
      }
    }

    expect(stampsIn(installed)).toEqual(before);
    expect(stampsIn(home).join()).toMatch(/compositor\/journal\.db/);

    rmSync(join(folder, "node_modules", "better-sqlite3", "build"), { recursive: true });
    await expect(run(folder, cli, ["diagnose", agent.folder], env)).rejects.toMatchObject({
      stderr: expect.stringMatching(/^compositor: SQLite's addon is missing.*npm rebuild.*\n$/),
    });
  });
}

test("a busy port, a wrong path and a bad setting each get one line", async ({
  serve,
  scratch,
}) => {
  const { port } = new URL((await serve()).url);
  const file = join(scratch, "settings.json");
  writeFileSync(file, '{"prot": 80}');
  for (const [args, line] of [
    [["--port", port], /^compositor: Cannot listen on port \d+ .* in use/],
    [[join(scratch, "nobody")], /^compositor: .*nobody does not exist/],
    [["--settings", file], /^compositor: .*"prot" is not a setting/],
    [["--timezone", "Mars"], /--timezone.* Use an IANA name/],
  ] as const) {
    const command = [join(root, "dist", "cli.js"), ...args, "--data-dir", join(scratch, "data")];
    const { status, stdout, stderr } = spawnSync(process.execPath, command, {
      cwd: scratch,
      encoding: "utf8",
    });
    expect([status, (stdout + stderr).trim().split("\n")]).toEqual([
      1,
      [expect.stringMatching(line)],
    ]);
  }
});
