/**
 * Whether a text fits a pattern, in which `*` stands for any text and `?` for one character. Unlike
 * in a shell, `*` also crosses slashes, since a command is not a path.
 */
export function fitsGlob(text: string, pattern: string): boolean {
  let inText = 0;
  let inPattern = 0;
  /** The positions at the last `*`. If the rest does not fit, that `*` takes one more character. */
  let retry: { inText: number; inPattern: number } | null = null;
  while (inText < text.length) {
    const wanted = pattern[inPattern];
    if (wanted === "*") retry = { inText, inPattern: ++inPattern };
    else if (wanted === "?" || wanted === text[inText]) {
      inText++;
      inPattern++;
    } else if (retry) {
      inText = ++retry.inText;
      inPattern = retry.inPattern;
    } else return false;
  }
  return /^\**$/.test(pattern.slice(inPattern));
}
