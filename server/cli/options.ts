import { existsSync } from "node:fs";
import { isIP } from "node:net";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import envPaths from "env-paths";
import { IANAZone } from "luxon";
import { DEFAULT_TOKENS_PER_CALL } from "@/lib/psychometrics/tokens";

/** The options that say what `serve` and `collect` watch. */
export interface WatchOptions extends Partial<Record<keyof typeof FOLLOWED, string[]>> {
  paths?: string[];
  dataDir: string;
  runDir: string;
  timezone: string;
  readOnly?: boolean;
}

/** An option that can also be set as `COMPOSITOR_ITS_NAME`, or in the settings file. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`COMPOSITOR_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

/**
 * Makes a path absolute. A shell does not expand the `~` of `--flag=~/x`, so that is done here. A
 * path that exists under a folder named `~` is kept, since it may hold a journal.
 */
export function resolvePath(path: string, from = "."): string {
  const literal = resolve(from, path);
  return /^~($|[\\/])/.test(path) && !existsSync(literal)
    ? join(homedir(), path.slice(1))
    : literal;
}

/** An option that names one command's file. Apart from `~`, the name stays as it was typed. */
export function fileOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((path) =>
    path.startsWith("~") ? resolvePath(path) : path,
  );
}

export function pathSetting(flags: string, description: string): Option {
  return setting(flags, description).argParser((path) => resolvePath(path));
}

/**
 * Lets PATH be set in the environment or the settings file. On the command line it needs no flag.
 */
export function pathsOption(): Option {
  const lines = (text: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...text.split("\n").filter(Boolean),
  ];
  return setting("--paths <paths>", "what to watch if no PATH is given").argParser(lines);
}

export function dataDirOption(): Option {
  return pathSetting("--data-dir <folder>", "where Compositor keeps its own files").default(
    envPaths("compositor", { suffix: "" }).data,
    "your platform's data folder",
  );
}

export function runDirOption(): Option {
  return pathSetting("--run-dir <folder>", "where pause and wake files live").default("/tmp");
}

function parseZone(zone: string): string {
  if (IANAZone.isValidZone(zone)) return zone;
  throw new InvalidArgumentError("Use an IANA name, such as America/Chicago or UTC.");
}

export function timezoneOption(): Option {
  return setting("--timezone <zone>", "the agents' zone, for times that name none")
    .default(new Intl.DateTimeFormat().resolvedOptions().timeZone, "this machine's")
    .argParser(parseZone);
}

/** Node accepts some abbreviations, but often for another place than was meant: BST is Dhaka. */
export function warnOfAbbreviatedZone(command: Command): void {
  const { timezone = "" } = command.opts<Partial<WatchOptions>>();
  if (!/^[a-z]{3}$/i.test(timezone)) return;
  const meant = new Intl.DateTimeFormat("en", { timeZone: timezone }).resolvedOptions().timeZone;
  if (meant.includes("/"))
    console.error(
      `The time zone ${timezone} is taken as ${meant}. If that is wrong, give a full name, such as Europe/London.`,
    );
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("Use a number up to 65535, or 0 for any free port.");
}

export function portOption(): Option {
  return setting("--port <number>", "the port; 0 for any free one")
    .default(3000)
    .argParser(parsePort);
}

function parseListenAddress(text: string): string {
  if (isIP(text) !== 0 || !/[:/]/.test(text)) return text;
  throw new InvalidArgumentError("Use a name or an address with no scheme, port or brackets.");
}

export function hostOption(): Option {
  return setting("--host <address>", "the address to listen on")
    .default("127.0.0.1")
    .argParser(parseListenAddress);
}

export function publicUrlOption(): Option {
  const about = "the address that people open, for links";
  return setting("--public-url <url>", about).argParser(parseOrigin);
}

function parseOrigin(text: string): string {
  const { origin, pathname } = new URL(parseUrl(text));
  if (pathname === "/") return origin;
  throw new InvalidArgumentError("Compositor cannot be served under a path. Give only its host.");
}

export function parseDays(text: string): number {
  if (/^\d{1,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Use a whole number of days, or 0 for none.");
}

export function parseCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Use a whole number above 0.");
}

export function parseAmount(text: string): number {
  if (/^\d{0,6}\.?\d{1,3}$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Use a number above 0.");
}

/** For an option that may be repeated, or given once with commas. */
export function collect(text: string, earlier: string[] = [], between = /,/): string[] {
  const items = text.split(between).map((item) => item.trim());
  return [...earlier, ...items.filter(Boolean)];
}

function collectAliases(
  text: string,
  earlier: Record<string, string> = {},
): Record<string, string> {
  const pairs = collect(text).map((pair): [string, string] => {
    const [, old, name] = /^([^=]+)=([^=]+)$/.exec(pair) ?? [];
    if (old && name) return [old.trim(), name.trim()];
    throw new InvalidArgumentError("Write it as OLD=NEW.");
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

export function aliasOption(): Option {
  return setting("--alias <old=new>", "treat two names as one agent").argParser(collectAliases);
}

export function tokensPerCallOption(): Option {
  return setting("--tokens-per-call <number>", "what a tool call is taken to cost")
    .default(DEFAULT_TOKENS_PER_CALL)
    .argParser(parseCount);
}

export function existingPath(path: string): string {
  const absolute = resolvePath(path);
  if (path !== "" && existsSync(absolute)) return absolute;
  throw new Error(
    `${path} does not exist. A PATH is an agent's folder, a folder of those, a database, or a peer's URL.`,
  );
}

export function parseUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Use an http or https address.");
}

export function collectUrls(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.trim().split(/\s+/).map(parseUrl)];
}

function collectPaths(path: string, earlier: string[] = []): string[] {
  return [...earlier, resolvePath(path)];
}

const FOLLOWED = {
  trace: ["--trace <file>", "a JSONL trace to check as it grows"],
  events: ["--events <file>", "a file of behaviour events to follow"],
  transcripts: ["--transcripts <folder>", "a projects folder of Claude Code to follow"],
} as const;

/** An option that names something to follow besides the agents. It may be repeated. */
export function followOption(name: keyof typeof FOLLOWED): Option {
  const [flags, description] = FOLLOWED[name];
  return setting(flags, description).argParser(collectPaths);
}

/** What the `FOLLOWED` options name, as the settings of a server or a collector take it. */
export function followedPaths(
  options: WatchOptions,
): Record<"traces" | "events" | "transcripts", string[]> {
  return {
    traces: [...new Set(options.trace)],
    events: [...new Set(options.events)],
    transcripts: [...new Set(options.transcripts)],
  };
}
