import { closeSync, openSync, rmSync } from "node:fs";
import { Command } from "commander";
import { type Journal, openJournal } from "@/server/journal/journal";
import { unmarkAsMirror } from "@/server/journal/mirror";
import { causeOf, codeOf } from "@/server/platform/errors";
import { withJournal } from "./journal-access";
import { announced, journalFoldersIn } from "./journal-folder";
import { dataDirOption } from "./options";

export function backupCommand(): Command {
  const now = new Date().toISOString().replace(/:|\.\d+/g, "");
  return new Command("backup")
    .description("copy the journal, also while the server runs")
    .argument("[file]", "the copy to make", `compositor-journal-${now}.db`)
    .addOption(dataDirOption())
    .action((file: string, { dataDir }: { dataDir: string }) => {
      // The demo's journal is never copied in place of a real one.
      const folder = announced(journalFoldersIn(dataDir)[0] ?? dataDir);
      return withJournal(folder, (journal) => backUp(journal, file));
    });
}

async function backUp(journal: Journal, file: string): Promise<void> {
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
}
