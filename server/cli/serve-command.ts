import { Command } from "commander";
import { DEFAULT_RETENTION_DAYS } from "@/lib/history/model";
import { DEFAULT_TTL_MINUTES } from "@/server/commands/delivery/staleness";
import { logFormatOption } from "./logs";
import { copiesOption, withNatsOptions } from "./nats-options";
import { withOidcOptions } from "./oidc-options";
import {
  aliasOption,
  collect,
  collectUrls,
  dataDirOption,
  followOption,
  hostOption,
  parseAmount,
  parseDays,
  parseUrl,
  pathsOption,
  pathSetting,
  portOption,
  publicUrlOption,
  runDirOption,
  setting,
  timezoneOption,
  tokensPerCallOption,
} from "./options";
import { serve } from "./serve";

export function serveCommand(): Command {
  const command = new Command("serve")
    .description("watch agents and serve the console")
    .argument(
      "[PATH...]",
      "an agent's folder, a folder of those, a database, or a peer's URL; none for the demo",
    )
    .addOption(portOption())
    .addOption(hostOption())
    .addOption(pathsOption())
    .addOption(dataDirOption())
    .addOption(runDirOption())
    .addOption(timezoneOption())
    .addOption(aliasOption())
    .addOption(setting("--allow-host <name>", "a further name to answer to").argParser(collect))
    .addOption(publicUrlOption())
    .addOption(followOption("trace"))
    .addOption(followOption("events"))
    .addOption(followOption("transcripts"))
    .addOption(pathSetting("--prices <file>", "a JSON file of models' prices"))
    .addOption(setting("--psq-url <url>", "a service that scores texts").argParser(parseUrl))
    .addOption(tokensPerCallOption())
    .addOption(setting("--public", "let anyone read the public and shared tiers"))
    .addOption(setting("--read-only", "take no commands, and write to no agent"))
    .addOption(
      setting("--history-days <days>", "how long to keep observed history; 0 for none")
        .default(DEFAULT_RETENTION_DAYS)
        .argParser(parseDays),
    )
    .addOption(setting("--webhook <url>", "where to post alerts as JSON").argParser(collectUrls))
    .addOption(
      setting("--slack-webhook <url>", "where to post alerts for Slack").argParser(collectUrls),
    )
    .addOption(setting("--trust-proxy", "take callers' addresses from X-Forwarded-For"))
    .addOption(setting("--no-demo", "with no PATH, serve only the agents that report"))
    .addOption(logFormatOption());
  return withNatsOptions(withOidcOptions(command))
    .addOption(copiesOption())
    .addOption(
      setting("--command-ttl <minutes>", "how long a command waits for a collector or a peer")
        .default(DEFAULT_TTL_MINUTES)
        .argParser(parseAmount),
    )
    .action(serve);
}
