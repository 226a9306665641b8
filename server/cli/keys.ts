import { Command, Option } from "commander";
import { type Role, ROLES } from "@/lib/api/access";
import { type Keyring, openKeyring } from "@/server/api/auth/keyring";
import { signInLink } from "@/server/api/http/sign-in-link";
import { joinJournal, terminalUser } from "./journal-access";
import { journalFolderIn } from "./journal-folder";
import { natsSettingsOf, type NatsOptions, withNatsOptions } from "./nats-options";
import { dataDirOption } from "./options";

interface Options extends NatsOptions {
  dataDir: string;
}

async function withKeyring(
  options: Options,
  work: (keyring: Keyring) => Promise<void> | void,
): Promise<void> {
  const bus = natsSettingsOf(options);
  const folder = bus ? options.dataDir : journalFolderIn(options.dataDir, "write");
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

export function signInCommand(): Command {
  return withNatsOptions(new Command("sign-in"))
    .description("print a link that signs one browser in")
    .argument("[name]", "a key's name; a new one becomes an operator", FIRST_OPERATOR)
    .option("--url <address>", "where the console is served", "http://127.0.0.1:3000")
    .addOption(dataDirOption())
    .action((name: string, { url, ...options }: Options & { url: string }) =>
      withKeyring(options, async (keyring) =>
        console.log(signInLink(url, await keyring.issueLink(terminalUser(), name))),
      ),
    );
}
