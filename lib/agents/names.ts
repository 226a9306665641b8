import { cutTo, LONGEST } from "@/lib/text/cut";

export const HUMAN = "human";
/** The recipient of a broadcast. */
export const ALL = "all";
/** What the mesh's indexer writes when a message names nobody. */
export const UNKNOWN = "unknown";

const BROADCASTS = new Set([ALL, "all-agents", "all-participants", "*"]);

export function isAgentName(name: string): boolean {
  return name !== HUMAN && name !== UNKNOWN && !BROADCASTS.has(name);
}

/** From a name in lower case to the canonical one, where they differ. */
export type Aliases = ReadonlyMap<string, string>;

/** The one name of an agent that has several, from any of them, with or without a remark. */
export function canonicalName(written: string, aliases: Aliases): string {
  const name = folded(written);
  return BROADCASTS.has(name) ? ALL : (aliases.get(name) ?? name);
}

function folded(written: string): string {
  const name = written.trim().normalize();
  const remark = name.search(/[([]/);
  return cutTo((remark > 0 ? name.slice(0, remark).trimEnd() : name).toLowerCase(), LONGEST.name);
}

export interface Naming {
  /** The agents whose folders are watched. */
  owners: string[];
  registered: { name: string; aliases: string[] }[];
  /** From settings: an old name, and the name that it should go under. */
  configured: Record<string, string>;
}

/**
 * Joins names that share an alias. A group goes under the name from settings, else that of its
 * folder, else a registered name that nobody calls an alias. `human` joins no group, and two
 * watched agents are joined only by settings.
 */
export function resolveAliases({ owners, registered, configured }: Naming): Aliases {
  const preferred = [
    ...Object.values(configured),
    ...owners.toSorted(),
    ...registered
      .map(({ name }) => name)
      .filter((name) => !registered.some(({ aliases }) => aliases.includes(name)))
      .sort(),
    ...registered.map(({ name }) => name).sort(),
  ];
  const groups = new Map(preferred.map((name) => [folded(name), new Set([folded(name)])]));
  const owned = new Set(owners.map(folded));
  const watched = (group: Set<string>): boolean => [...group].some((name) => owned.has(name));

  function join(first: string, second: string, forced: boolean): void {
    const names = [folded(first), folded(second)];
    const [a = new Set<string>(), b = a] = names.map((name) => groups.get(name) ?? new Set([name]));
    if (!names.every(isAgentName) || (!forced && watched(a) && watched(b))) return;
    const joined = new Set([...a, ...b]);
    for (const name of joined) groups.set(name, joined);
  }

  for (const [old, name] of Object.entries(configured)) join(old, name, true);
  for (const { name, aliases } of registered.toSorted((a, b) => a.name.localeCompare(b.name))) {
    for (const alias of aliases) join(alias, name, false);
  }

  const ranks = new Map(preferred.map((name, rank) => [folded(name), rank] as const).reverse());
  const entries = [...groups].flatMap(([name, group]): [string, string][] => {
    const canonical =
      preferred[Math.min(...[...group].map((each) => ranks.get(each) ?? Infinity))] ?? name;
    return canonical === name || !isAgentName(name) ? [] : [[name, canonical]];
  });
  return new Map(entries.sort(([a], [b]) => a.localeCompare(b)));
}
