import { Command, Option } from "commander";
import { type Role, ROLES } from "@/lib/api/access";
import { type Keyring, openKeyring } from "@/server/api/auth/keyring";
import { signInLink } from "@/server/api/http/sign-in-link";
import { joinJournal, terminalUser } from "./journal-access";
import { hasJournal, journalFolderIn } from "./journal-folder";
import { natsSettingsOf, type NatsOptions, withNatsOptions } from "./nats-options";
import { dataDirOption, portOption, publicUrlOption } from "./options";

interface Options extends NatsOptions {
  dataDir: string;
}

async function withKeyring(
  options: Options,
  work: (keyring: Keyring) => Promise<void> | void,
): Promise<void> {
  const bus = natsSettingsOf(options);
  const folder = bus ? options.dataDir : journalFolderIn(options.dataDir, "write");
  // A key in a mistyped folder would otherwise seem to be one that the server refuses.
  if (!bus && !hasJournal(folder))
    console.error(`Making a new journal in ${folder}. A server needs that as its --data-dir.`);
  const { journal } = await joinJournal(folder, bus);
  try {
    await work(openKeyring(journal));
  } finally {
    journal.close();
  }
}

export function keysCommand(): Command {
  const keys = new Command("keys").description("list, add and revoke named keys");
  keys
    .command("list", { isDefault: true })
    .description("list the keys")
    .action((options: Options) =>
      withKeyring(options, (keyring) => {
        for (const { name, role, createdAt } of keyring.list())
          console.log(`${name}\t${role}\t${createdAt}`);
      }),
    );
  keys
    .command("add <name>")
    .description("make a key and print it, which happens only this once")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).makeOptionMandatory())
    .action((name: string, { role, ...options }: Options & { role: Role }) =>
      withKeyring(options, async (keyring) =>
        console.log(await keyring.create(terminalUser(), name, role)),
      ),
    );
  keys
    .command("revoke <name>")
    .description("end a key, its sessions and its open streams")
    .action((name: string, options: Options) =>
      withKeyring(options, (keyring) => keyring.revoke(terminalUser(), name)),
    );
  for (const command of keys.commands) withNatsOptions(command.addOption(dataDirOption()));
  return keys;
}

export const FIRST_OPERATOR = "operator";

interface SignInOptions extends Options {
  url: string;
  port: number;
  publicUrl?: string;
}

/** Without `--url`, a link leads where a server with the same settings is reached. */
function originOf({ url, port, publicUrl }: SignInOptions, command: Command): string {
  if (command.getOptionValueSource("url") === "cli") return url;
  if (publicUrl) return publicUrl;
  return port === 0 ? url : `http://127.0.0.1:${port}`;
}

export function signInCommand(): Command {
  return withNatsOptions(new Command("sign-in"))
    .description("print a link that signs one browser in")
    .argument("[name]", "a key's name; a new one becomes an operator", FIRST_OPERATOR)
    .option("--url <address>", "where the console is served", "http://127.0.0.1:3000")
    .addOption(publicUrlOption())
    .addOption(portOption())
    .addOption(dataDirOption())
    .action((name: string, options: SignInOptions, command: Command) =>
      withKeyring(options, async (keyring) => {
        const isNew = !keyring.list().some((key) => key.name === name);
        const token = await keyring.issueLink(terminalUser(), name);
        if (isNew) console.error(`No key was named "${name}", so that is now a new operator.`);
        console.log(signInLink(originOf(options, command), token));
      }),
    );
}
