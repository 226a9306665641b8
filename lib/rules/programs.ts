// What is known of the programs that run other programs.

export const SHELLS = /^(ba|da|z|k|fi)?sh$/;

/** Programs that run the rest of their arguments as a command. */
export const WRAPPERS =
  /^(sudo|doas|env|nohup|nice|ionice|time|g?timeout|command|builtin|exec|xargs|stdbuf|setsid|watch|flock|npx|caffeinate)$/;

/** The starts of commands that may run a later word, or the rest of their words, as a command. */
export const RUNNERS =
  /^(\S+( compose)? (run|exec)|git (submodule|rebase|bisect)|nix(-shell| develop| shell)|ssh|su|runuser|chroot|trap|watch|flock|env|cross-env|dotenv|busybox|chronic|unbuffer|taskset|parallel|concurrently|tmux|screen|script|strace|source|\.) /;

/** Each is a wrapper with an option whose value is the next word, such as `sudo -u`. */
const OPTIONS_WITH_VALUE = [
  /^(sudo|doas|env) -[EHin]*[ugCD]$/,
  /^g?timeout -[ks]$/,
  /^(nice|watch) -n$/,
  /^ionice -[cn]$/,
  /^time -[fo]$/,
  /^exec -a$/,
  /^xargs -[adILnP]$/,
  /^flock -[Ew]$/,
  /^npx (-p|--package)$/,
  /^caffeinate -[tw]$/,
  /^\w+ --(user|group|signal|chdir|unset)$/,
];

/** A word that sets a variable, such as `A=1` or `${NAME}=1`, but not `${A:=b}` or `ls --sort=x`. */
export const ASSIGNMENT = /^(?![./])([^\s={(`]|\{\w+\})+=/;

export const programNameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The word that names the program which a wrapper runs, after any further wrappers. */
export function wrappedProgram<W extends { value: string }>(
  wrapper: string,
  args: W[],
): W | undefined {
  const operands = args.filter(
    ({ value }, place) =>
      !value.startsWith("-") &&
      !ASSIGNMENT.test(value) &&
      !OPTIONS_WITH_VALUE.some((each) => each.test(`${wrapper} ${args[place - 1]?.value ?? ""}`)),
  );
  // These take a duration or a file before the program.
  const word = operands
    .slice(/^(g?timeout|flock)$/.test(wrapper) ? 1 : 0)
    // An amount such as `5s` is the value of an option that is not listed above.
    .find(({ value }) => !/^[\d.,]+[a-z]*$/i.test(value));
  if (!word || !WRAPPERS.test(programNameOf(word.value))) return word;
  return wrappedProgram(programNameOf(word.value), args.slice(args.indexOf(word) + 1));
}
