import { existsSync } from "node:fs";
import { Command, Option } from "commander";
import { type DiagnosticReport, Scope, Subsystem } from "@/lib/diagnostics/model";
import { journalFileIn } from "@/server/journal/file";
import { storedSecret } from "@/server/journal/journal";
import { publicKeyOf, SIGNING_KEY_NAME } from "@/server/journal/signature";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import { diagnose } from "@/server/research/diagnostics/diagnose";
import { inspect } from "@/server/research/diagnostics/inspect";
import { journalFolderIn } from "./journal-folder";
import { dataDirOption } from "./options";
import { readOnce, type ReadOnceOptions, printLines, withReadOnceOptions } from "./read-once";

interface Options extends ReadOnceOptions {
  level: string;
  subsystem?: string;
  dataDir: string;
}

export function diagnoseCommand(): Command {
  return withReadOnceOptions(new Command("diagnose"))
    .description("check agents' folders without changing them; exits with 1 on a failure")
    .argument("<PATH...>", "an agent's folder, a folder of those, or a database")
    .addOption(
      new Option("--level <level>", "5 is the quickest, and 1 the deepest")
        .choices(["1", "2", "3", "4", "5"])
        .default("3"),
    )
    .addOption(
      new Option("--subsystem <name>", "the one that level 4 checks; by default, transport")
        .choices(Subsystem.options)
        .implies({ level: "4" }),
    )
    .addOption(dataDirOption())
    .action(run);
}

/** Reads the journal's public key read-only, since `openJournal` could migrate the file. */
function publicKeyIn(journal: string): string | null {
  if (!existsSync(journal)) return null;
  const sql = sqlOn(openSqlite(journal, { readonly: true }));
  try {
    const key = storedSecret(sql, SIGNING_KEY_NAME);
    return key ? publicKeyOf(key) : null;
  } finally {
    sql.close();
  }
}

async function run(paths: string[], options: Options): Promise<void> {
  const scope = Scope.parse(options);
  if (options.subsystem !== undefined && scope.level !== 4)
    console.error(`--subsystem is ignored at level ${scope.level}. It applies only at level 4.`);
  const publicKey =
    scope.level === 1 ? publicKeyIn(journalFileIn(journalFolderIn(options.dataDir, "read"))) : null;
  const report = await readOnce(paths, options, (view, scratch) =>
    diagnose(view, scope, (job) => inspect({ ...job, publicKey, scratch })),
  );
  if (options.json) console.log(JSON.stringify(report, null, 2));
  else printLines(reportLines(report));
  process.exitCode = report.ok ? 0 : 1;
}

function reportLines({ level, counts, findings }: DiagnosticReport): string[] {
  const present = Object.entries(counts).filter(([, count]) => count > 0);
  const failures = findings.filter(({ result }) => result === "fail").length;
  return [
    `Level ${level}. ${present.map(([kind, count]) => `${kind} ${count}`).join(", ")}`,
    "",
    ...findings.flatMap(({ result, check, agent, detail, examples = [], remedy }) => [
      `${result.toUpperCase().padEnd(8)}${check}${agent === null ? "" : ` (${agent})`}: ${detail}`,
      ...examples.map((example) => `        - ${example}`),
      ...(remedy === null ? [] : [`        Remedy: ${remedy}`]),
    ]),
    "",
    `${failures} of ${findings.length} checks failed.`,
  ];
}
