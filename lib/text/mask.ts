/** What stands in the place of a secret. */
export const MASK = "[secret masked]";

export const MASKED_CAVEAT = "Something in it looks like a secret, and is masked.";

/** A page tells of a secret beside the button that reveals it, and not among the caveats. */
export function otherCaveats(caveats: string[]): string[] {
  return caveats.filter((caveat) => caveat !== MASKED_CAVEAT);
}
