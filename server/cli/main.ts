import { Command } from "commander";
import { version } from "@/package.json";
import { causeOf } from "@/server/failure";
import { auditCommand, backupCommand, verifyCommand } from "./audit";
import { checkCommands } from "./checks";
import { exportCommand } from "./export";
import { keysCommand, signInCommand } from "./keys";
import { serveCommand } from "./serve-command";

const program = new Command("compositor")
  .description("A live console for a mesh of autonomous agents")
  .version(version)
  .addCommand(serveCommand(), { isDefault: true })
  .addCommand(exportCommand())
  .addCommand(signInCommand())
  .addCommand(keysCommand())
  .addCommand(verifyCommand())
  .addCommand(auditCommand())
  .addCommand(backupCommand());

for (const command of checkCommands()) program.addCommand(command);

program.parseAsync().catch((error: unknown) => {
  console.error(`compositor: ${causeOf(error)}`);
  process.exit(1);
});
