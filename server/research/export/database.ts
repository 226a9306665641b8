import { randomUUID } from "node:crypto";
import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { causeOf } from "@/server/platform/errors";
import { accessTo } from "@/server/sources/database/access";
import { buildExport } from "./build";
import { planExport, type ExportProfile, type TablePlan } from "./plan";

/**
 * Exports a database under a profile, atomically. If `output` is null, it only returns the plan.
 */
export async function exportDatabase(
  database: string,
  profile: ExportProfile,
  output: string | null,
): Promise<TablePlan[]> {
  const scratch = mkdtempSync(join(tmpdir(), "compositor-export-"));
  const access = accessTo(database, scratch, Infinity, true);
  const draft = output && `${output}.${randomUUID()}.part`;
  try {
    return await access.read((copy) => {
      const plan = planExport(copy, profile);
      if (output && draft) {
        writeFileSync(draft, "", { flag: "wx", mode: 0o600 });
        buildExport(copy, plan, profile, draft);
        renameSync(draft, output);
      }
      return plan;
    });
  } catch (error) {
    throw new Error(`Cannot export ${database}: ${causeOf(error)}.`, { cause: error });
  } finally {
    access.release();
    for (const each of [scratch, draft]) if (each) rmSync(each, { recursive: true, force: true });
  }
}
