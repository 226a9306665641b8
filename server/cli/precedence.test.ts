import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "@/testing/watching";
import { commandsOf } from "./precedence";
import { compositorProgram } from "./program";

afterEach(() => void vi.unstubAllEnvs());

function fileOf(content) {
  const file = join(scratchFolder(), "settings.json");
  const raw = typeof content === "string" || Buffer.isBuffer(content);
  writeFileSync(file, raw ? content : JSON.stringify(content));
  return file;
}

/** What `serve` would be given. */
async function optionsFrom(file, ...args) {
  const program = compositorProgram();
  const serve = program.commands.find((command) => command.name() === "serve")!;
  serve.action(() => undefined);
  await program.parseAsync(["--settings", file, ...args], { from: "user" });
  return serve.opts();
}

test("a flag comes before a variable, and that before the file, and that before the default", async () => {
  const file = fileOf({ port: 1, host: "file.example", historyDays: 1, alias: { a: "b" } });
  vi.stubEnv("COMPOSITOR_PORT", "2");
  vi.stubEnv("COMPOSITOR_HOST", "variable.example");
  expect(await optionsFrom(file, "--port", "3", "--alias", "c=d")).toMatchObject({
    port: 3,
    host: "variable.example",
    historyDays: 1,
    runDir: "/tmp",
  });
  expect((await optionsFrom(file, "--alias", "c=d")).alias).toEqual({ c: "d" });
});

test.each(["::", "fe80::1%lo", "0.0.0.0", "localhost"])(
  "%s is a host to listen on",
  async (host) => {
    expect(await optionsFrom(fileOf({ host }))).toMatchObject({ host });
  },
);

test("a switch is turned on or off from any of them", async () => {
  const file = fileOf({ public: true, readOnly: true, noDemo: true, trustProxy: false });
  expect(await optionsFrom(file)).toMatchObject({ public: true, demo: false, trustProxy: false });
  for (const name of ["PUBLIC", "READ_ONLY", "NO_DEMO"]) vi.stubEnv(`COMPOSITOR_${name}`, "false");
  expect(await optionsFrom(file, "--read-only")).toMatchObject({
    public: false,
    readOnly: true,
    demo: true,
  });
  vi.stubEnv("COMPOSITOR_PUBLIC", "flase");
  await expect(optionsFrom(file)).rejects.toThrow(
    "COMPOSITOR_PUBLIC is invalid. Use true or false.",
  );
});

test("paths in the file start at the file, or at home", async () => {
  const file = fileOf({ paths: ["mes agents", "~/b", "http://127.0.0.1:1"], dataDir: "data" });
  expect(await optionsFrom(file)).toMatchObject({
    paths: [join(dirname(file), "mes agents"), join(homedir(), "b"), "http://127.0.0.1:1"],
    dataDir: join(dirname(file), "data"),
  });
});

test("a path that a shell left with its ~ starts at home, unless it exists as it is written", async () => {
  const file = fileOf({});
  const folder = dirname(file);
  vi.spyOn(process, "cwd").mockReturnValue(folder);
  onTestFinished(() => void vi.restoreAllMocks());
  vi.stubEnv("COMPOSITOR_DATA_DIR", "~/data");
  expect(
    await optionsFrom(file, "--run-dir=~/run", "--transcripts=~", "--prices=~p"),
  ).toMatchObject({
    dataDir: join(homedir(), "data"),
    runDir: join(homedir(), "run"),
    transcripts: [homedir()],
    prices: join(folder, "~p"),
  });
  mkdirSync(join(folder, "~/data"), { recursive: true });
  expect((await optionsFrom(file)).dataDir).toBe(join(folder, "~/data"));
});

test.each([
  [{}, [], "http://127.0.0.1:3000"],
  [{ port: 8080 }, [], "http://127.0.0.1:8080"],
  [{ port: 8080, publicUrl: "https://mesh.example/" }, [], "https://mesh.example"],
  [{ publicUrl: "https://mesh.example" }, ["--url", "http://[::1]:81"], "http://[::1]:81"],
])("a sign-in link leads where %j serves, given %j", async (settings, args, origin) => {
  const printed = vi.spyOn(console, "log").mockImplementation(() => undefined);
  onTestFinished(() => printed.mockRestore());
  const file = fileOf({ ...settings, dataDir: "data" });
  await compositorProgram().parseAsync(["sign-in", "--settings", file, ...args], { from: "user" });
  expect(printed.mock.lastCall?.[0].split("?")[0]).toBe(`${origin}/sign-in`);
});

test.each([
  '{"historyDays": 7, "allowHost": ["é.example"]}',
  '\ufeff{\r\n  // a week\r\n  "history-days": "7",\r\n  "ALLOW_HOST": "é.example", "port": null\r\n}',
])("a file reads alike however it was saved (%#)", async (content) => {
  expect(await optionsFrom(fileOf(content))).toMatchObject({
    historyDays: 7,
    allowHost: ["é.example"],
    port: 3000,
  });
});

test.each([
  ['{"prot": 80}', /"prot" is not a setting/],
  ['{"port": "eighty"}', /^port in .*settings\.json is invalid\. Use a number up to 65535/],
  ['{"port": [80, 81]}', /Give one value/],
  ['{"dataDir": "a", "data-dir": "b"}', /gives dataDir twice/],
  ['{"logFormat": "xml"}', /Use one of: text, json/],
  ['{"publicUrl": "https://lab.example/mesh"}', /cannot be served under a path/],
  ['{"heartbeat": 0}', /^heartbeat in .* is invalid/],
  ['{"trace": [["a"]]}', /trace holds a list/],
  ['{\n"port": 80,\n}', /trailing comma, at line 3/],
  ["[]", /not a JSON object/],
  [Buffer.from('\ufeff{"port": 80}', "utf16le"), /not UTF-8/],
  [Buffer.from('{"allowHost": "é.example"}', "latin1"), /not UTF-8/],
])("%s is refused in one line", async (content, message) => {
  const error = await optionsFrom(fileOf(content)).catch((thrown: unknown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("\n");
});

test("a settings file that is named must exist", async () => {
  await expect(optionsFrom(join(scratchFolder(), "none.json"))).rejects.toThrow("does not exist");
});

test("an empty variable gives the default, and not the working folder", async () => {
  const file = fileOf({});
  const { dataDir } = await optionsFrom(file);
  for (const name of ["DATA_DIR", "RUN_DIR", "HOST", "TRANSCRIPTS", "PRICES", "PATHS"])
    vi.stubEnv(`COMPOSITOR_${name}`, "");
  const options = await optionsFrom(file);
  expect(options).toMatchObject({ dataDir, runDir: "/tmp", host: "127.0.0.1" });
  expect(options.transcripts ?? options.prices ?? options.paths).toBeUndefined();
});

test("a blank line among the paths of a variable is no path", async () => {
  vi.stubEnv("COMPOSITOR_PATHS", "/agents/heron\n\n/agents/ibis\n");
  expect((await optionsFrom(fileOf({}))).paths).toEqual(["/agents/heron", "/agents/ibis"]);
});

test("every option that names a file or a folder expands ~", () => {
  const options = commandsOf(compositorProgram())
    .flatMap(({ options }) => options)
    .filter((option) => /<(file|folder)>/.test(option.flags) && option.name() !== "settings");
  expect(options.length).toBeGreaterThan(10);
  const literal = options.filter(
    (option) =>
      ![option.parseArg?.<unknown>("~/x", undefined)].flat().includes(join(homedir(), "x")),
  );
  expect(literal.map(({ flags }) => flags)).toEqual([]);
});
