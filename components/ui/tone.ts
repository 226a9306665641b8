const SERIES = [
  "series-0",
  "series-1",
  "series-2",
  "series-3",
  "series-4",
  "series-5",
  "series-6",
  "series-7",
  "series-8",
  "series-9",
] as const;

/** A colour of the theme. `data-tone` hands it to an element and all within, as `--tone`. */
export type Tone =
  | "ink"
  | "muted"
  | "orange"
  | "lilac"
  | "blue"
  | "rose"
  | "peach"
  | "sand"
  | "slate"
  | "good"
  | "warn"
  | "bad"
  | (typeof SERIES)[number];

export function seriesTone(index: number): Tone {
  return SERIES[index % SERIES.length] ?? "slate";
}

export function colourOf(tone: Tone): string {
  return `var(--color-${tone})`;
}
