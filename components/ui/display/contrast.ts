export type Contrast = "high" | "normal";

/** The cookie that keeps a browser's choice, so that the server's first paint already has it. */
export const CONTRAST_COOKIE = "compositor-contrast";

/** Null leaves the choice to the system. */
export function contrastIn(text: string | null | undefined): Contrast | null {
  return text === "high" || text === "normal" ? text : null;
}
