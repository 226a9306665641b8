import { Command, Option } from "commander";
import { sumOf } from "@/lib/statistics/rate";
import { exportDatabase } from "@/server/research/export/database";
import { databaseAt, safeOutput } from "@/server/research/export/places";
import { type ExportProfile, PROFILES, type TablePlan } from "@/server/research/export/plan";
import { existingPath, fileOption } from "./options";

interface ExportOptions {
  profile: ExportProfile;
  output?: string;
  dryRun?: true;
}

export function exportCommand(): Command {
  return new Command("export")
    .description("write the tables of some visibility tiers to a new SQLite file")
    .argument("<PATH>", "an agent's folder, or a database")
    .addOption(
      new Option("--profile <name>", "seed is public; each next one adds a tier")
        .choices(Object.keys(PROFILES))
        .makeOptionMandatory(),
    )
    .addOption(fileOption("--output <file>", "the file to write"))
    .option("--dry-run", "say what would be written, and write nothing")
    .action(run);
}

async function run(given: string, { profile, output, dryRun }: ExportOptions): Promise<void> {
  if (!output && !dryRun)
    throw new Error("Name the file to write with --output, or use --dry-run.");
  const path = existingPath(given);
  const database = databaseAt(path);
  const file = output ? safeOutput(output, path, database) : null;
  const plan = await exportDatabase(database, profile, dryRun ? null : file);

  const width = Math.max(0, ...plan.map(({ name }) => name.length));
  for (const table of plan) {
    const name = table.name.replace(/\p{Cc}/gu, "?");
    console.log(`${name.padEnd(width)}  ${table.tier.padEnd(10)}  ${describeTable(table)}`);
  }
  const kept = plan.filter(({ omitted }) => omitted === null);
  const rows = sumOf(kept, (table) => table.rows);
  const what = `the ${profile} profile of ${database} (tables: ${kept.length}, rows: ${rows})`;
  console.log(dryRun ? `Dry run: would write ${what}.` : `Wrote ${what} to ${file ?? ""}.`);
}

function describeTable({ omitted, rows, where, blanked, masked }: TablePlan): string {
  if (omitted !== null) return `left out: ${omitted}`;
  return [
    `${rows} ${rows === 1 ? "row" : "rows"}`,
    ...(where === "1" ? [] : ["none about a table that is left out"]),
    ...(blanked.length > 0 ? [`messages' ${blanked.join(", ")} blanked`] : []),
    ...(masked > 0 ? [`secrets masked in ${masked}`] : []),
  ].join("; ");
}
