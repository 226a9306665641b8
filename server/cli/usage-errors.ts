import { type Command, InvalidArgumentError } from "commander";
import { commandsOf } from "./precedence";

/** Each of Commander's messages, and the sentence that a person gets in its place. */
const SENTENCES: [RegExp, string][] = [
  [/^option '(\S+).*?' argument '(.*)' is invalid\./s, '$1 cannot be "$2".'],
  [/^option '.*?' value '(.*)' from env '(\w+)' is invalid\./s, '$2 cannot be "$1".'],
  [/^option '(\S+).*' argument missing/, "$1 needs a value."],
  [/^required option '(\S+).*' not specified/, "This command needs $1."],
  [/^missing required argument '(.+)'/, "This command needs <$1>."],
  [/^unknown (option|command) '(.*?)'(?=\n|$)/s, "There is no $1 $2."],
  [/^too many arguments.*Expected (\d+ \w+) but got (\d+)\./, "This command takes $1, not $2."],
  [/\n\((Did you mean .*)\)$/, " $1"],
];

function inOwnWords(message: string, { options }: Command): string {
  // Commander does not recognise a switch that is given a value.
  const given = options.find(({ long }) => message.includes(`unknown option '${long ?? ""}=`));
  if (given) return `--${given.name()} takes no value. Give it by itself, or leave it out.`;
  return SENTENCES.reduce(
    (text, [pattern, sentence]) => text.replace(pattern, sentence),
    message.trim().replace(/^error: /, ""),
  );
}

/** Makes every command report a usage error in one plain line, like its other errors. */
export function withPlainUsageErrors(program: Command): Command {
  for (const command of commandsOf(program)) {
    command.configureOutput({
      outputError: (message, write) => write(`compositor: ${inOwnWords(message, command)}\n`),
    });
    for (const option of command.options) {
      const choices = option.argChoices;
      if (!choices) continue;
      option.argParser((text) => {
        if (choices.includes(text)) return text;
        throw new InvalidArgumentError(`Use one of: ${choices.join(", ")}.`);
      });
    }
  }
  return program;
}
