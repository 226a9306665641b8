import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { causeOf, codeOf } from "@/server/failure";
import { auditLines, verifyAuditFile } from "@/server/journal/audit-file";
import { verifyChain } from "@/server/journal/chain";
import { openJournal } from "@/server/journal/journal";
import { unmarkAsMirror } from "@/server/journal/mirror";
import { checkSignature, keyIdOf, signerOf } from "@/server/journal/signature";
import { decode, parseJson } from "@/server/sources/files/json-file";
import { fieldsOf } from "@/server/sources/values/fields";
import { withJournal } from "./journal-access";
import { dataDirOption } from "./options";

interface Options {
  dataDir: string;
  key?: string;
}

const KEY_HELP = "the public key, as PEM or as /api/v1/public-key gives it; else the journal's";

function readAs<T>(file: string, read: (text: string) => T): T {
  try {
    return read(decode(readFileSync(file)));
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${causeOf(error).replace(/\.$/, "")}.`, { cause: error });
  }
}

/** From PEM, or from what `/api/v1/public-key` gives. */
export function readPublicKey(file: string): string {
  return readAs(file, (text) => {
    const pem = text.trimStart().startsWith("{")
      ? fieldsOf(parseJson(text).value, "utc").text("publicKey")
      : text;
    if (!pem?.includes("BEGIN PUBLIC KEY")) throw new Error("it holds no public key");
    keyIdOf(pem);
    return pem;
  });
}

async function publicKeyOf({ key, dataDir }: Options): Promise<string> {
  if (key === undefined) return withJournal(dataDir, (journal) => signerOf(journal).publicKey);
  return readPublicKey(key);
}

export function publicKeyCommand(): Command {
  return new Command("public-key")
    .description("print the key that verdicts and commands are signed with")
    .addOption(dataDirOption())
    .action(async (options: Options) => void process.stdout.write(await publicKeyOf(options)));
}

function conclude(sound: boolean, words: string): void {
  console.log(words);
  process.exitCode = sound ? 0 : 1;
}

export function verifyCommand(): Command {
  return new Command("verify")
    .description("check the signature of a verdict")
    .argument("<file>", "a from-human message")
    .option("--key <file>", KEY_HELP)
    .addOption(dataDirOption())
    .action(async (path: string, options: Options) => {
      const file = readAs(path, parseJson);
      const signature = checkSignature(file, await publicKeyOf(options));
      const by = fieldsOf(file.value, "utc").text("from.instance") ?? "an operator";
      const words = {
        valid: `Valid: it is as ${by} gave it.`,
        invalid: "Invalid: it was changed after signing, or signed with another key.",
        unsigned: "Unsigned: anyone who can write to its folder could have made it.",
      };
      conclude(signature === "valid", words[signature]);
    });
}

export function auditCommand(): Command {
  const audit = new Command("audit").description("export and verify the audit log");
  audit
    .command("export")
    .description("print it as NDJSON, with a signed last line")
    .addOption(dataDirOption())
    .action(({ dataDir }: Options) =>
      withJournal(dataDir, (journal) =>
        pipeline(Readable.from(auditLines(journal.links(), signerOf(journal))), process.stdout, {
          end: false,
        }),
      ),
    );
  audit
    .command("verify [file]")
    .description("check the hash chain of the journal, or of an export")
    .option("--key <file>", KEY_HELP)
    .addOption(dataDirOption())
    .action(async (file: string | undefined, options: Options) => {
      const publicKey = file === undefined ? "" : await publicKeyOf(options);
      const { intact, entries, head, fault } =
        file === undefined
          ? await withJournal(options.dataDir, (journal) => verifyChain(journal.links()))
          : readAs(file, (text) => verifyAuditFile(text, publicKey));
      conclude(
        intact,
        intact ? `Intact: ${entries} entries, ending in ${head}.` : `Broken. ${fault ?? ""}`,
      );
    });
  return audit;
}

export function backupCommand(): Command {
  return new Command("backup")
    .description("copy the journal, also while the server runs")
    .argument(
      "[file]",
      "the copy to make",
      `compositor-journal-${new Date().toISOString().replace(/:|\.\d+/g, "")}.db`,
    )
    .addOption(dataDirOption())
    .action((file: string, { dataDir }: Options) =>
      withJournal(dataDir, async (journal) => {
        try {
          closeSync(openSync(file, "wx", 0o600));
        } catch (error) {
          const cause = codeOf(error) === "EEXIST" ? "it exists already" : causeOf(error);
          throw new Error(`Cannot write ${file}: ${cause}.`, { cause: error });
        }
        await journal.backup(file).catch((error: unknown) => {
          rmSync(file, { force: true });
          throw error;
        });
        const copy = openJournal(file);
        unmarkAsMirror(copy);
        copy.close();
        console.log(`Copied the journal to ${file}. It holds the signing key: keep it private.`);
      }),
    );
}
