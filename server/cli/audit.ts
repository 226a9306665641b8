import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import type { ChainVerification } from "@/lib/api/audit";
import { RequestState } from "@/lib/api/reporting";
import { auditLines, verifyAuditFile } from "@/server/journal/audit-file";
import { verifyChain } from "@/server/journal/chain";
import { checkSignature, signerOf } from "@/server/journal/signature";
import { fieldsOf } from "@/server/platform/fields";
import { parseJson } from "@/server/platform/json-file";
import { withJournal } from "./journal-access";
import { announced, journalFolderIn, journalFoldersIn } from "./journal-folder";
import { dataDirOption, fileOption } from "./options";
import { readAs, readPublicKey } from "./read-file";

interface Options {
  dataDir: string;
  key?: string;
}

const KEY_HELP = "the public key, as PEM or as /api/v1/public-key gives it; else the journal's";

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

function printResult(isValid: boolean, words: string): void {
  console.log(words);
  process.exitCode = isValid ? 0 : 1;
}

export function verifyCommand(): Command {
  return new Command("verify")
    .description("check the signature of a verdict")
    .argument("<file>", "a from-human message")
    .addOption(fileOption("--key <file>", KEY_HELP))
    .addOption(dataDirOption())
    .action(async (path: string, options: Options) => {
      const file = readAs(path, parseJson);
      const publicKey = await publicKeyFor(options, (key) => checkSignature(file, key) === "valid");
      const signature = checkSignature(file, publicKey);
      const by = fieldsOf(file.value, "utc").text("from.instance") ?? "an operator";
      const words = {
        valid: `Valid: it is as ${by} gave it.`,
        invalid: "Invalid: it was changed after signing, or signed with another key.",
        unsigned: RequestState.safeParse(file.value).success
          ? `Not checked: this is a request's state, and only its "answer" is signed. Save that by itself, and verify it.`
          : "Unsigned: anyone who can write to its folder could have made it.",
      };
      printResult(signature === "valid", words[signature]);
    });
}

function verifyJournal({ dataDir }: Options): Promise<ChainVerification> {
  return withJournal(journalFolderIn(dataDir, "read"), (journal) => verifyChain(journal.links()));
}

async function verifyExport(file: string, options: Options): Promise<ChainVerification> {
  const check = (key: string): ChainVerification =>
    readAs(file, (text) => verifyAuditFile(text, key));
  return check(await publicKeyFor(options, (key) => check(key).intact));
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
    .addOption(fileOption("--key <file>", KEY_HELP))
    .addOption(dataDirOption())
    .action(async (file: string | undefined, options: Options) => {
      const { intact, entries, head, fault } = await (file === undefined
        ? verifyJournal(options)
        : verifyExport(file, options));
      const words = intact
        ? `Intact: ${entries} entries, ending in ${head}.`
        : `Broken. ${fault ?? ""}`;
      printResult(intact, words);
    });
  return audit;
}
