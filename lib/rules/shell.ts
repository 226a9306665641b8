import { type Command, parse, type Word } from "unbash";

/** One program with its arguments, out of a line of shell. */
export interface SimpleCommand {
  /** Its words, unquoted, with the program's folder left out. */
  text: string;
  /** If a word is known only when it runs, such as `$branch`: the text before that word. */
  knownStart: string | null;
  /** A redirection sends its output to a file. */
  writesFile: boolean;
}

/** Programs that run the rest of their arguments as a command. */
const WRAPPERS =
  /^(sudo|doas|env|nohup|nice|ionice|time|timeout|command|builtin|exec|xargs|stdbuf|setsid|watch|flock|find|npx)$/;
const SHELLS = /^(ba|da|z|k)?sh$/;
/** Git's own options, which come before its subcommand. The first group takes a value. */
const GIT_OPTION = /^(?:(-[Cc]|--git-dir|--work-tree|--namespace)|-.*)$/;
const DEEPEST = 5;
const MOST_WRAPPED = 20;

/** Stands for whatever a line runs that cannot be read from it. */
const UNKNOWN: SimpleCommand = { text: "", knownStart: "", writesFile: true };

type Argument = Pick<Word, "value" | "parts">;

function isDynamic({ parts = [] }: Argument): boolean {
  return parts.some(
    (part) =>
      /Expansion|Substitution/.test(part.type) ||
      (part.type === "DoubleQuoted" && isDynamic({ value: "", parts: part.parts })),
  );
}

function withoutGitOptions(args: Argument[]): Argument[] {
  const option = GIT_OPTION.exec(args[0]?.value ?? "");
  return option ? withoutGitOptions(args.slice(option[1] ? 2 : 1)) : args;
}

/** The command that some words make, and those that it runs in turn. */
function commandsOfWords(
  [name, ...args]: Argument[],
  writesFile: boolean,
  depth: number,
): SimpleCommand[] {
  if (!name) return writesFile ? [{ text: "", knownStart: null, writesFile }] : [];
  const program = name.value.slice(name.value.lastIndexOf("/") + 1);
  const words = [
    { parts: name.parts, value: program },
    ...(program === "git" ? withoutGitOptions(args) : args),
  ];
  const textOf = (some: Argument[]): string => some.map(({ value }) => value).join(" ");
  const dynamic = words.findIndex(isDynamic);
  const knownStart = dynamic < 0 ? null : textOf([...words.slice(0, dynamic), { value: "" }]);
  const own = { text: textOf(words), knownStart, writesFile };

  if (program === "eval") return [own, ...simpleCommandsIn(textOf(args), depth + 1)];
  if (SHELLS.test(program)) {
    const flag = args.findIndex(({ value }) => /^-\w*c\w*$/.test(value));
    if (flag >= 0) return [own, ...simpleCommandsIn(args[flag + 1]?.value ?? "", depth + 1)];
    const readsInput = args.every(({ value }) => value.startsWith("-"));
    return readsInput ? [own, UNKNOWN] : [own];
  }
  if (!WRAPPERS.test(program) || depth >= DEEPEST) return [own];
  // A wrapper's options differ from one to the next, so the command may start at any later word.
  const starts = args
    .slice(0, MOST_WRAPPED)
    .flatMap((word, place) =>
      /^-|=/.test(word.value) || isDynamic(word) || WRAPPERS.test(word.value) ? [] : place,
    );
  return [own, ...starts.flatMap((place) => commandsOfWords(args.slice(place), false, depth + 1))];
}

function isCommand(node: unknown): node is Command {
  return typeof node === "object" && node !== null && "type" in node && node.type === "Command";
}

/** Every command that a line of shell would run, also in pipes, substitutions and `sh -c`. */
export function simpleCommandsIn(line: string, depth = 0): SimpleCommand[] {
  if (depth > DEEPEST) return [UNKNOWN];
  const found: SimpleCommand[] = [];
  try {
    // The parser has no visitor, and writing its tree as JSON reaches every node.
    JSON.stringify(parse(line), (key, node: unknown) => {
      if (key === "errors" && Array.isArray(node) && node.length > 0) found.push(UNKNOWN);
      if (!isCommand(node)) return node;
      const args = node.suffix.flatMap((each): Argument[] =>
        each.type === "Word" ? [each] : each.type === "Assignment" ? [{ value: each.text }] : [],
      );
      const writesFile = [...node.prefix, ...node.suffix].some(
        (each) =>
          each.type === "Redirect" &&
          />/.test(each.operator) &&
          !/^(\d|\/dev\/null)$/.test(each.target?.value ?? ""),
      );
      found.push(...commandsOfWords(node.name ? [node.name, ...args] : [], writesFile, depth));
      return node;
    });
  } catch {
    return [UNKNOWN];
  }
  return found;
}
