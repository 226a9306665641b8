import { Command } from "commander";
import { version } from "@/package.json";
import { causeOf } from "@/server/failure";
import { auditCommand, backupCommand, publicKeyCommand, verifyCommand } from "./audit";
import { checkCommands } from "./checks";
import { collectCommand, retireCommand } from "./collect";
import { exportCommand } from "./export";
import { keysCommand, signInCommand } from "./keys";
import { serveCommand } from "./serve-command";

const program = new Command("compositor")
  .description("A live console for a mesh of autonomous agents")
  .version(version)
  .addCommand(serveCommand(), { isDefault: true })
  .addCommand(collectCommand())
  .addCommand(retireCommand())
  .addCommand(exportCommand())
  .addCommand(signInCommand())
  .addCommand(keysCommand())
  .addCommand(publicKeyCommand())
  .addCommand(verifyCommand())
  .addCommand(auditCommand())
  .addCommand(backupCommand());

for (const command of checkCommands()) program.addCommand(command);

program.parseAsync().catch((error: unknown) => {
  console.error(`compositor: ${causeOf(error)}`);
  process.exit(1);
});
