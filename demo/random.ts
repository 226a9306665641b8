export interface Random {
  /** Both ends included. */
  int: (low: number, high: number) => number;
  decimal: (low: number, high: number, places?: number) => number;
  chance: (probability: number) => boolean;
  pick: <T>(choices: readonly T[]) => T;
}

export function seededRandom(seed: number): Random {
  let state = seed >>> 0;
  // A linear congruential generator: its low bits are weak, and only the high ones matter here.
  const next = (): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const int = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));

  return {
    int,
    decimal: (low, high, places = 2) => Number((low + next() * (high - low)).toFixed(places)),
    chance: (probability) => next() < probability,
    pick(choices) {
      const choice = choices[int(0, choices.length - 1)];
      if (choice === undefined) throw new Error("There is nothing to pick from.");
      return choice;
    },
  };
}
