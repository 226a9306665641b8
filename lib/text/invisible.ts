/** Characters that draw nothing, or that change how their neighbours are drawn. */
const INVISIBLE = String.raw`(?![\t\n]|\r\n)[\p{DI}\p{Cc}\p{Cs}\p{Co}\p{NChar}\u2028\u2029\u2800\ufff9-\ufffc]`;

const TAG_OFFSET = 0xe0000;
const EMOJI = String.raw`\p{ExtPict}(?:[\ufe0e\ufe0f]|\p{EMod})?`;
const JOINING_LETTER = String.raw`(?=[\p{L}\p{M}])[\u0600-\u0dff]`;

/** Sequences in which an invisible character is normal spelling, and has a visible effect. */
const ORDINARY = [
  // The flags of England, Scotland and Wales are spelled with tag characters.
  ...["gbeng", "gbsct", "gbwls"].map((region) => `\u{1f3f4}${asTags(region)}\u{e007f}`),
  String.raw`${EMOJI}(?:\u200d${EMOJI}){0,3}`,
  String.raw`[\d#*]\ufe0f\u20e3`,
  // Persian and the scripts of India need a joiner or a non-joiner inside some words.
  String.raw`${JOINING_LETTER}[\u200c\u200d](?=${JOINING_LETTER})`,
].join("|");

const ANY_INVISIBLE = new RegExp(INVISIBLE, "u");
/** Most text is printable ASCII, which is many times quicker to recognise. */
export const BEYOND_ASCII = /[^ -~]/;
const EACH_RUN = new RegExp(`${ORDINARY}|((?:${INVISIBLE}){1,1000})`, "gu");

function asTags(text: string): string {
  return text.replace(/./g, (letter) => String.fromCodePoint(TAG_OFFSET + letter.charCodeAt(0)));
}

/** Each run of invisible characters in a text. */
export function invisibleRunsIn(text: string): string[] {
  if (!BEYOND_ASCII.test(text) || !ANY_INVISIBLE.test(text)) return [];
  return [...text.matchAll(EACH_RUN)].flatMap(([, run]) => run ?? []);
}

/** Matches what `revealInvisible` puts in a text. */
export const REVEALED = /(⟦(?:U\+[\dA-FU+ ]+|hidden: [ -~]+)⟧)/;

/**
 * The text with each invisible character written out in its place, as `⟦U+202E⟧`. Tag characters
 * are an invisible copy of ASCII that language models can read, so they are given as words.
 */
export function revealInvisible(text: string): string {
  if (!BEYOND_ASCII.test(text) || !ANY_INVISIBLE.test(text)) return text;
  return text.replace(EACH_RUN, (match, run?: string) => (run ? spelledOut(run) : match));
}

function spelledOut(run: string): string {
  return run.replace(
    /([\u{e0020}-\u{e007e}]+)|[^\u{e0020}-\u{e007e}]+/gu,
    (part, tags?: string) => {
      const codes = Array.from(part, (character) => character.codePointAt(0) ?? 0);
      if (tags)
        return `⟦hidden: ${String.fromCharCode(...codes.map((code) => code - TAG_OFFSET))}⟧`;
      const names = codes.map((code) => `U+${code.toString(16).toUpperCase().padStart(4, "0")}`);
      return `⟦${names.join(" ")}⟧`;
    },
  );
}
