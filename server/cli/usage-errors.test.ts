import { afterEach, expect, test, vi } from "vitest";
import { commandsOf } from "./precedence";
import { compositorProgram } from "./program";

afterEach(() => void vi.unstubAllEnvs());

async function refusalOf(line: string): Promise<string> {
  const program = compositorProgram();
  let printed = "";
  for (const command of commandsOf(program))
    command.exitOverride().configureOutput({ writeErr: (text) => (printed += text) });
  await expect(program.parseAsync(line.split(" "), { from: "user" })).rejects.toMatchObject({
    exitCode: 1,
  });
  return printed;
}

test.each([
  ["--port eighty", '--port cannot be "eighty". Use a number up to 65535, or 0 for any free port.'],
  ...["0.0.0.0:80", "http://localhost", "[::1]"].map((host) => [
    `--host ${host}`,
    `--host cannot be "${host}". Use a name or an address with no scheme, port or brackets.`,
  ]),
  ["--read-only=true", "--read-only takes no value. Give it by itself, or leave it out."],
  ["--no-demo=1", "--no-demo takes no value. Give it by itself, or leave it out."],
  ["--port", "--port needs a value."],
  ["--prot 80", "There is no option --prot. Did you mean --port?"],
  ["diagnose . --level 9", '--level cannot be "9". Use one of: 1, 2, 3, 4, 5.'],
  ["keys add lab", "This command needs --role."],
  ["keys revoke", "This command needs <name>."],
  ["verify a b", "This command takes 1 argument, not 2."],
  ["audit verfy", "There is no command verfy. Did you mean verify?"],
])("compositor %s is refused in one plain line", async (line, words) => {
  expect(await refusalOf(line)).toBe(`compositor: ${words}\n`);
});

test("a wrong variable is named", async () => {
  vi.stubEnv("COMPOSITOR_LOG_FORMAT", "xml");
  expect(await refusalOf("serve")).toBe(
    'compositor: COMPOSITOR_LOG_FORMAT cannot be "xml". Use one of: text, json.\n',
  );
});
