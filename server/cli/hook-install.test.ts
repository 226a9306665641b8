import { chownSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOOK_FOLDER } from "@/lib/rules/hook-files";
import { CAN_SWITCH_USERS } from "@/testing/unix-users";
import { scratchFolder } from "@/testing/watching";
import { installHook, uninstallHook } from "./hook-install";

function folderWith(content, name = "settings.local.json") {
  const folder = scratchFolder();
  const file = join(folder, ".claude", "settings.local.json");
  if (content !== null) {
    mkdirSync(join(folder, ".claude"));
    writeFileSync(join(folder, ".claude", name), content);
  }
  const settings = { url: "http://127.0.0.1:1", key: "key", installedAt: "", holdSeconds: 1 };
  const answer = () => Promise.resolve({ agent: "heron", rules: [], stop: null, words: [] });
  const install = () => installHook(folder, new URL(import.meta.url), settings, answer);
  const read = () => readFileSync(file, "utf8");
  function change(edit) {
    const value = JSON.parse(read());
    edit(value);
    writeFileSync(file, JSON.stringify(value, null, 2));
  }
  return { folder, install, read, change };
}

const OWN = { type: "command", command: "./check.sh" };

test.for([null, "{}", '{"hooks": {}}', '{"hooks": {"PreToolUse": []}}', '{"hooks": {"Stop": []}}'])(
  "settings that have changed since %j keep the change, and nothing of the hook",
  async (before) => {
    const { folder, install, read, change } = folderWith(before);
    await install();
    const permissions = { deny: [`Read(${HOOK_FOLDER}/**)`] };
    change((value) => (value.permissions = permissions));
    uninstallHook(folder);
    expect(read()).toBe(JSON.stringify({ ...JSON.parse(before), permissions }, null, 2));
    expect(() => uninstallHook(folder)).toThrow("has no hook");
  },
);

test("a hook that the agent added to the same group outlasts a new install and the removal", async () => {
  const { folder, install, read, change } = folderWith(null);
  await install();
  change(({ hooks }) => hooks.PreToolUse[0].hooks.push(OWN));
  await install();
  uninstallHook(folder);
  expect(JSON.parse(read())).toEqual({ hooks: { PreToolUse: [{ matcher: "*", hooks: [OWN] }] } });
});

test("a hook whose own files are damaged can be installed again, and removed", async () => {
  const { folder, install, read } = folderWith('{\n  "model": "opus"\n}\n');
  for (const act of [install, () => uninstallHook(folder)]) {
    await install();
    for (const name of ["undo.json", "settings.json"])
      writeFileSync(join(folder, HOOK_FOLDER, name), "{");
    await act();
  }
  expect(read()).toBe('{\n  "model": "opus"\n}\n');
});

test.for([
  ["not UTF-8", Buffer.from('{"model": "é"}', "latin1")],
  ["not valid JSON", '{"cleanupPeriodDays": NaN}'],
  ["twice", '{"hooks": {}, "hooks": {"Stop": []}}'],
  ["disableAllHooks", '{"disableAllHooks": true}'],
  ["disableAllHooks", '{"disableAllHooks": true}', "settings.json"],
  ["disableAllHooks", '\uFEFF{"disableAllHooks": true}', "settings.json"],
  ["not valid JSON", '{"disableAllHooks": true,}', "settings.json"],
])("nothing is installed where it could not work or be undone: %s (%#)", async ([why, ...file]) => {
  const { folder, install } = folderWith(...file);
  await expect(install()).rejects.toThrow(why);
  expect(readdirSync(join(folder, ".claude"))).toHaveLength(1);
});

test.runIf(CAN_SWITCH_USERS)("the hook is not installed in another user's folder", async () => {
  const { folder, install } = folderWith("{}");
  chownSync(folder, 61001, 61001);
  await expect(install()).rejects.toThrow("sudo -u '#61001'");
  expect(readdirSync(join(folder, ".claude"))).toHaveLength(1);
});
