import { resolve } from "node:path";
import { Command } from "commander";
import { CheckAnswer, type CheckBody } from "@/lib/api/hook";
import { HOOK_FILES, type HookSettings } from "@/lib/rules/hook-files";
import { counted } from "@/lib/text/words";
import { DAY } from "@/lib/time/moment";
import { causeOf, innerCauseOf } from "@/server/platform/errors";
import { fieldsOf } from "@/server/platform/fields";
import { stampOf } from "@/server/platform/file-stamp";
import { discover, isAgent } from "@/server/sources/discover";
import { bundled } from "./bundles";
import { installHook, uninstallHook } from "./hook-install";
import { parseAmount, parseUrl } from "./options";

const TIMEOUT_MS = 10_000;

async function checkIn(
  { url, key }: Pick<HookSettings, "url" | "key">,
  body: CheckBody,
): Promise<CheckAnswer> {
  const response = await fetch(`${url}/api/v1/agent/checks`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: unknown) => {
    throw new Error(`${url} cannot be reached: ${innerCauseOf(error)}.`);
  });
  const answer: unknown = await response.json().catch(() => null);
  const checked = CheckAnswer.safeParse(answer).data;
  if (checked) return checked;
  throw new Error(
    fieldsOf(answer, "utc").text("detail") ??
      `${url} answered ${response.status}, and not as Compositor does. Give the address that Compositor printed, without a page's path.`,
  );
}

function folderAt(path: string): string {
  if (stampOf(path)?.type !== "folder") throw new Error(`${path} is not a folder.`);
  return resolve(path);
}

async function install(
  path: string,
  { url, key, holdMinutes }: { url: string; key: string; holdMinutes: number },
): Promise<void> {
  const folder = folderAt(path);
  if (!/^[!-~]+$/.test(key.trim()))
    throw new Error("--key must be the whole key, as `compositor keys add` printed it.");
  const settings = {
    url: url.replace(/\/+$/, ""),
    key: key.trim(),
    installedAt: new Date().toISOString(),
    holdSeconds: Math.min(Math.ceil(60 * holdMinutes), DAY / 1000),
  };
  const { agent, rules } = await installHook(folder, bundled(HOOK_FILES.script), settings, () =>
    checkIn(settings, { session: null, installedAt: settings.installedAt }),
  );
  console.log(
    `The hook is installed in ${folder}. It speaks as ${agent}, under ${counted(rules.length, "rule")}.`,
  );
  const owner = isAgent(folder) ? discover(folder)[0]?.owner : undefined;
  if (owner !== undefined && owner.toLowerCase() !== agent.toLowerCase())
    console.error(
      `This folder's agent is ${owner}, so a pause or a rule that names it will not apply. Use a reporter's key named ${owner}.`,
    );
}

async function uninstall(path: string): Promise<void> {
  const settings = uninstallHook(folderAt(path));
  console.log(`The hook is removed from ${resolve(path)}.`);
  if (settings)
    await checkIn(settings, { session: null, installedAt: null }).catch((error: unknown) => {
      console.error(`The server was not told, and will go on showing the hook: ${causeOf(error)}`);
    });
  else
    console.error("The hook's key is lost, so the server was not told, and will go on showing it.");
}

export function hookCommand(): Command {
  const hook = new Command("hook").description(
    "make Claude Code ask Compositor before each tool call",
  );
  hook
    .command("install")
    .description("add the hook to an agent's folder, beside its own hooks")
    .argument("<folder>", "the folder in which the agent runs")
    .requiredOption("--url <url>", "Compositor's address, as the agent reaches it", parseUrl)
    .requiredOption("--key <key>", "a reporter's key with the agent's name")
    .option("--hold-minutes <minutes>", "how long a call waits for a verdict", parseAmount, 60)
    .action(install);
  hook
    .command("uninstall")
    .description("remove the hook, and put the folder back as it was")
    .argument("<folder>", "the agent's folder")
    .action(uninstall);
  return hook;
}
