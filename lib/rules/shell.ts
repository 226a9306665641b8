import { type Command, parse, type Redirection, type SyntaxNode, type Word } from "unbash";
import { ASSIGNMENT, programNameOf, RUNNERS, SHELLS, wrappedProgram, WRAPPERS } from "./programs";

/** One program with its arguments, out of a line of shell. */
export interface SimpleCommand {
  /** Its words, unquoted, with the program's folder left out. */
  text: string;
  /** Its words with nothing left out. */
  whole: string;
  /**
   * Other spellings of it, and guesses at what it runs. No `allow` rule is matched against them.
   */
  spellings: string[];
  /** If its output goes into a pipe: that pipe from this command on. */
  pipe: string | null;
  /** If a word is known only when it runs, such as `$branch`: the text before that word. */
  knownStart: string | null;
  /** The name of the program or script is known and its folder is not, as in `$ROOT/sync.sh`. */
  hasUnknownFolder: boolean;
  /** A redirection sends its output to a file. */
  writesFile: boolean;
}

/** Git's own options, which come before its subcommand. The first group takes a value. */
const GIT_OPTION = /^(?:(-[Cc]|--git-dir|--work-tree|--namespace)|-.*)$/;
/** How deeply commands may nest, as in `sh -c` within `sudo`. */
const DEEPEST = 5;
/** How many of a command's words are tried as the start of another command. */
const MOST_WRAPPED = 20;
/** The most names that a relative path in a rule may have, and still match a longer path. */
const LONGEST_PATH = 5;

const NOTHING = {
  text: "",
  whole: "",
  spellings: [],
  pipe: null,
  knownStart: null,
  hasUnknownFolder: false,
  writesFile: false,
};
/** Stands for whatever a line runs that cannot be read from it. */
const UNKNOWN: SimpleCommand = { ...NOTHING, knownStart: "", writesFile: true };

type Argument = Pick<Word, "value" | "parts">;

function isDynamic({ parts = [] }: Argument): boolean {
  return parts.some(
    (part) =>
      /Expansion|Substitution/.test(part.type) ||
      (part.type === "DoubleQuoted" && isDynamic({ value: "", parts: part.parts })),
  );
}

function isInUnknownFolder(word: Argument): boolean {
  return isDynamic(word) && /\/[\w.+-]+$/.test(word.value);
}

function withoutGitOptions(args: Argument[]): Argument[] {
  const option = GIT_OPTION.exec(args[0]?.value ?? "");
  return option ? withoutGitOptions(args.slice(option[1] ? 2 : 1)) : args;
}

const textOf = (some: Argument[]): string => some.map(({ value }) => value).join(" ");
const isOption = (word: Argument | undefined): boolean => word?.value.startsWith("-") ?? false;

/** A command with its program's path in full, and from each of its last folders on. */
function spellingsOfPath({ value: path }: Argument, args: Argument[]): string[] {
  const names = path.split("/").slice(-LONGEST_PATH);
  const tails = names.map((_, place) => names.slice(place).join("/"));
  return [path, ...tails, ...tails.map((tail) => `./${tail}`)].map((value) =>
    textOf([{ value }, ...args]),
  );
}

/** A command without the options before its subcommand, as in `npm -w site publish`. */
function withoutFirstOptions(program: string, args: Argument[]): string[] {
  const spellings: string[] = [];
  for (let place = 1; place < Math.min(args.length, MOST_WRAPPED); place++) {
    // It is not known which options take a value, so any word after one may be the subcommand.
    if (!isOption(args[place - 1]) && !isOption(args[place - 2])) break;
    if (!isOption(args[place])) spellings.push(`${program} ${textOf(args.slice(place))}`);
  }
  return spellings;
}

/** `rm` takes its options anywhere, and has several ways to write `-r`. */
function spellingsOfRm(args: Argument[]): string[] {
  const options = textOf(args.filter(isOption)).replaceAll("R", "r");
  const files = textOf(args.filter((word) => !isOption(word)));
  const isRecursive = /(^| )(-[a-z]*|--)r/i.test(options);
  return [`rm ${options} ${files}`, ...(isRecursive ? [`rm -r ${files}`] : [])];
}

/** What a runner such as `uv run` or `ssh` may run. */
function runBy(args: Argument[], depth: number): string[] {
  return args
    .slice(0, MOST_WRAPPED)
    .flatMap((word, place) =>
      /\s/.test(word.value)
        ? simpleCommandsIn(word.value, depth + 1)
        : commandsOfWords(args.slice(place), false, DEEPEST - 1),
    )
    .flatMap(({ text, whole, spellings }) => [text, whole, ...spellings])
    .filter((text) => text !== "");
}

/** A shell's own command, and those that it runs from `-c` or from its input. */
function commandsOfShell(own: SimpleCommand, args: Argument[], depth: number): SimpleCommand[] {
  const first = args.findIndex(
    ({ value }, place) =>
      !/^[-+]/.test(value) && !/^([-+]\w*[oO]|--rcfile)$/.test(args[place - 1]?.value ?? ""),
  );
  const [script, ...rest] = first < 0 ? [] : args.slice(first);
  const has = (option: RegExp): boolean =>
    args.slice(0, first < 0 ? undefined : first).some(({ value }) => option.test(value));
  if (has(/^--(version|help)$/)) return [own];
  if (!script || script.value.startsWith("<(") || has(/^-\w*s\w*$/)) return [own, UNKNOWN];
  if (has(/^-\w*c\w*$/)) return [own, ...simpleCommandsIn(script.value, depth + 1)];
  const spellings = [...own.spellings, ...spellingsOfPath(script, rest)];
  const hasUnknownFolder = own.hasUnknownFolder || isInUnknownFolder(script);
  return [{ ...own, spellings, hasUnknownFolder }];
}

/** The commands that `find` runs. Each follows an option such as `-exec`, up to `;` or `{} +`. */
function commandsOfFind(args: Argument[], depth: number): SimpleCommand[] {
  const commands: Argument[][] = [];
  let open: Argument[] | null = null;
  for (const word of args) {
    // An earlier `-exec` may have been another option's value, so each one starts a command.
    if (/^-(exec|ok)(dir)?$/.test(word.value)) commands.push((open = []));
    else if (word.value === ";") open = null;
    else if (word.value === "+" && open?.at(-1)?.value === "{}") open = null;
    else open?.push(word);
  }
  return commands.flatMap((words) => commandsOfWords(words, false, depth + 1));
}

/** The commands that a wrapper such as `sudo` may run. */
function commandsOfWrapper(wrapper: string, args: Argument[], depth: number): SimpleCommand[] {
  const tried = args.slice(0, MOST_WRAPPED);
  const program = wrappedProgram(wrapper, tried);
  // Not every option of every wrapper is known, so the command may start at any word.
  const commands = tried.flatMap((word, place) => {
    if (/^-|=/.test(word.value) || (isDynamic(word) && !isInUnknownFolder(word))) return [];
    // The words after a second wrapper are already among those that are tried here.
    const next = WRAPPERS.test(programNameOf(word.value)) ? DEEPEST : depth + 1;
    // Any other word may be a mere argument, so its variable must not hold the call.
    const start = word === program ? word : { value: word.value };
    return commandsOfWords([start, ...args.slice(place + 1)], false, next);
  });
  // Where no program is named, a variable may stand for several words, as in `timeout $ARGS`.
  const runsVariable = program
    ? isDynamic(program) && !isInUnknownFolder(program)
    : args.some((word) => isDynamic(word) && !ASSIGNMENT.test(word.value));
  return runsVariable ? [...commands, UNKNOWN] : commands;
}

/** The command with these words, followed by the commands that it runs, as `sudo` or `sh -c` do. */
function commandsOfWords(
  [name, ...args]: Argument[],
  writesFile: boolean,
  depth: number,
): SimpleCommand[] {
  if (!name) return writesFile ? [{ ...NOTHING, writesFile }] : [];
  const program = programNameOf(name.value);
  const hasUnknownFolder = isInUnknownFolder(name);
  const words = [
    { parts: hasUnknownFolder ? [] : name.parts, value: program },
    ...(program === "git" ? withoutGitOptions(args) : args),
  ];
  const dynamic = words.findIndex(isDynamic);
  const knownStart = dynamic < 0 ? null : textOf([...words.slice(0, dynamic), { value: "" }]);
  const text = textOf(words);
  const isShallow = depth < DEEPEST - 1;
  const shortened = withoutFirstOptions(program, words.slice(1));
  const isRunner = [text, ...shortened].some((each) => RUNNERS.test(each));
  const spellings = [
    ...(program === name.value ? [] : spellingsOfPath(name, args)),
    ...shortened,
    ...(program === "rm" ? spellingsOfRm(args) : []),
    ...(isShallow && isRunner ? runBy(args, depth) : []),
  ];
  const own = {
    text,
    whole: textOf([name, ...args]),
    spellings,
    pipe: null,
    knownStart,
    hasUnknownFolder,
    writesFile,
  };

  if (program === "eval") return [own, ...simpleCommandsIn(textOf(args), depth + 1)];
  if (/^(source|\.) <\(/.test(text)) return [own, UNKNOWN];
  if (SHELLS.test(program)) return commandsOfShell(own, args, depth);
  if (program === "find" && isShallow) return [own, ...commandsOfFind(args, depth)];
  if (!WRAPPERS.test(program) || /^command -[vV] /.test(text) || !isShallow) return [own];
  return [own, ...commandsOfWrapper(program, args, depth)];
}

function isNode(node: unknown): node is SyntaxNode {
  return typeof node === "object" && node !== null && "type" in node;
}

function isWriting(each: Command["suffix"][number] | Redirection): boolean {
  if (each.type !== "Redirect" || !each.operator.includes(">")) return false;
  const target = each.target?.value ?? "";
  return target !== "/dev/null" && !(each.operator === ">&" && /^(\d+|-)$/.test(target));
}

/** A command with its quotes, variables and redirections, and one space between its words. */
function writtenOf({ prefix, name, suffix }: Command): string {
  return [...prefix, ...(name ? [name] : []), ...suffix]
    .flatMap((each) =>
      each.type === "Redirect"
        ? `${each.operator} ${each.target?.text ?? ""}`
        : "text" in each
          ? each.text
          : [],
    )
    .join(" ");
}

function commandsOfNode(node: Command, depth: number): SimpleCommand[] {
  const args = node.suffix.flatMap((each): Argument[] =>
    each.type === "Word" ? [each] : each.type === "Assignment" ? [{ value: each.text }] : [],
  );
  const writesFile = [...node.prefix, ...node.suffix].some(isWriting);
  return commandsOfWords(node.name ? [node.name, ...args] : [], writesFile, depth);
}

/** Every command that a line of shell would run, also in pipes, substitutions and `sh -c`. */
export function simpleCommandsIn(line: string, depth = 0): SimpleCommand[] {
  if (depth > DEEPEST) return [UNKNOWN];
  const found: SimpleCommand[] = [];
  const pipes = new Map<number, string>();
  try {
    // The parser has no visitor, and writing its tree as JSON reaches every node.
    JSON.stringify(parse(line), (key, node: unknown) => {
      if (key === "errors" && Array.isArray(node) && node.length > 0) found.push(UNKNOWN);
      if (!isNode(node)) return node;
      if (node.type === "Redirected" && node.redirects.some(isWriting))
        found.push({ ...NOTHING, writesFile: true });
      if (node.type === "Pipeline") {
        const stages = node.commands.map((each) =>
          each.type === "Command" ? writtenOf(each) : "",
        );
        for (const [place, each] of node.commands.slice(0, -1).slice(0, MOST_WRAPPED).entries())
          pipes.set(each.pos, stages.slice(place).join(" | "));
      }
      if (node.type !== "Command") return node;
      const [own, ...inner] = commandsOfNode(node, depth);
      const pipe = pipes.get(node.pos) ?? null;
      if (own)
        found.push({ ...own, spellings: [...own.spellings, writtenOf(node)], pipe }, ...inner);
      return node;
    });
  } catch {
    return [UNKNOWN];
  }
  return found;
}
