import { pathAndCauseOf } from "@/server/platform/errors";
import { checkSqliteLoads } from "@/server/platform/sqlite";
import { NOT_CHECKED } from "./eval";
import { compositorProgram } from "./program";

const program = compositorProgram().hook("preAction", checkSqliteLoads);
program.parseAsync().catch((error: unknown) => {
  console.error(`compositor: ${pathAndCauseOf(error)}`);
  // For `eval`, a status of 1 stands for one failed check.
  process.exit(program.args[0] === "eval" ? NOT_CHECKED : 1);
});
