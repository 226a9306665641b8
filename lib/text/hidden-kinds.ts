import { z } from "zod";

/** The ways in which text can be hidden from a person while an agent still reads it. */
export const HiddenText = z.enum([
  "direction",
  "invisible",
  "link-target",
  "link-definition",
  "html",
  "dropped-markdown",
  "repeated-field",
]);
export type HiddenText = z.infer<typeof HiddenText>;
