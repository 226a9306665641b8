import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { auditLines, verifyAuditFile } from "@/server/journal/audit-file";
import { verifyChain } from "@/server/journal/chain";
import { openJournal } from "@/server/journal/journal";
import { unmarkAsMirror } from "@/server/journal/mirror";
import { checkSignature, keyIdOf, signerOf } from "@/server/journal/signature";
import { causeOf, codeOf } from "@/server/platform/errors";
import { fieldsOf } from "@/server/platform/fields";
import { decode, parseJson } from "@/server/platform/json-file";
import { withJournal } from "./journal-access";
import { announced, journalFolderIn, journalFoldersIn } from "./journal-folder";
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

/** Reads a public key from a file that holds PEM, or the JSON of `/api/v1/public-key`. */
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

function publicKeyIn(folder: string): Promise<string> {
  return withJournal(folder, (journal) => signerOf(journal).publicKey);
}

/**
 * Returns the key to check a file with: `--key`, or else a journal's key. The demo has its own
 * journal and key, so the first key that `fits` is used.
 */
async function publicKeyFor(
  { key, dataDir }: Options,
  fits: (publicKey: string) => boolean,
): Promise<string> {
  if (key !== undefined) return readPublicKey(key);
  for (const folder of journalFoldersIn(dataDir))
    if (fits(await publicKeyIn(folder))) return publicKeyIn(announced(folder));
  return publicKeyIn(journalFolderIn(dataDir, "read"));
}

export function publicKeyCommand(): Command {
  return new Command("public-key")
    .description("print the key that verdicts and commands are signed with")
    .addOption(dataDirOption())
    .action(async ({ dataDir }: Options) => {
      process.stdout.write(await publicKeyIn(journalFolderIn(dataDir, "read")));
    });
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
      const publicKey = await publicKeyFor(options, (key) => checkSignature(file, key) === "valid");
      const signature = checkSignature(file, publicKey);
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
      withJournal(journalFolderIn(dataDir, "read"), (journal) =>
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
      const check = (path: string, key: string): ReturnType<typeof verifyAuditFile> =>
        readAs(path, (text) => verifyAuditFile(text, key));
      const { intact, entries, head, fault } =
        file === undefined
          ? await withJournal(journalFolderIn(options.dataDir, "read"), (journal) =>
              verifyChain(journal.links()),
            )
          : check(file, await publicKeyFor(options, (key) => check(file, key).intact));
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
      // The demo's journal is never copied in place of a real one.
      withJournal(announced(journalFoldersIn(dataDir)[0] ?? dataDir), async (journal) => {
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
