import { Command } from "commander";
import { version } from "@/package.json";
import { auditCommand, publicKeyCommand, verifyCommand } from "./audit";
import { backupCommand } from "./backup";
import { collectCommand, retireCommand } from "./collect";
import { diagnoseCommand } from "./diagnose";
import { evalCommand } from "./eval";
import { exportCommand } from "./export";
import { hookCommand } from "./hook";
import { keysCommand, signInCommand } from "./keys";
import { warnOfAbbreviatedZone } from "./options";
import { withSettingsFile } from "./precedence";
import { psychometricsCommand } from "./psychometrics";
import { serveCommand } from "./serve-command";
import { withPlainUsageErrors } from "./usage-errors";

const EXAMPLES: Record<string, [args: string, meaning: string][]> = {
  compositor: [
    ["", "serve a fictional demo mesh"],
    ["~/agents", "watch a folder of agents"],
    ["diagnose ~/agents", "check them, and exit"],
    ["serve --help", "list the settings"],
  ],
  serve: [
    ["~/agents --timezone America/Chicago", "agents whose times name no zone"],
    ["~/agents --host 0.0.0.0 --public", "let anyone read the open tiers"],
    ["--settings mesh.json", 'with {"paths": ["~/agents"], "port": 8080}'],
    ["--nats nats://bus.example", "serve what collectors publish"],
  ],
  collect: [["collect ~/agents --nats nats://bus.example", "publish this host's agents"]],
  export: [
    ["export ~/agents/scout --profile release --output open.db", "without its private tiers"],
  ],
  eval: [["eval trace.jsonl --json", "print the scorecard"]],
  psychometrics: [["psychometrics ~/agents/scout", "print its eight readings"]],
  diagnose: [["diagnose ~/agents --level 1", "run every check"]],
  hook: [["hook install ~/agents/scout --url URL --key KEY", "enforce rules and pauses"]],
  keys: [["keys add scout --role reporter", "print a key that can report and ask"]],
  backup: [["backup journal-copy.db", "copy what exists nowhere else"]],
};

function withExamples(command: Command): Command {
  const examples = EXAMPLES[command.name()] ?? [];
  const width = Math.max(...examples.map(([args]) => args.length));
  const lines = examples.map(
    ([args, meaning]) => `  compositor ${args.padEnd(width)}  # ${meaning}`,
  );
  return lines.length > 0
    ? command.addHelpText("after", `\nExamples:\n${lines.join("\n")}`)
    : command;
}

export function compositorProgram(): Command {
  const program = new Command("compositor")
    .description("A live console for a mesh of autonomous agents")
    .version(version)
    .addCommand(withExamples(serveCommand()), { isDefault: true });
  const others = [
    diagnoseCommand(),
    psychometricsCommand(),
    evalCommand(),
    exportCommand(),
    collectCommand(),
    retireCommand(),
    hookCommand(),
    signInCommand(),
    keysCommand(),
    publicKeyCommand(),
    verifyCommand(),
    auditCommand(),
    backupCommand(),
  ];
  for (const command of others) program.addCommand(withExamples(command));
  withPlainUsageErrors(withSettingsFile(withExamples(program)));
  return program.hook("preAction", (_, command) => warnOfAbbreviatedZone(command));
}
