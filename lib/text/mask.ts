/** What stands in the place of a secret. */
export const MASK = "[secret masked]";

export const MASKED_CAVEAT = "Something in it looks like a secret, and is masked.";

/** The caveats without the one about a secret, which a page shows beside the Reveal button. */
export function otherCaveats(caveats: string[]): string[] {
  return caveats.filter((caveat) => caveat !== MASKED_CAVEAT);
}
