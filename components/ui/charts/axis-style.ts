import { colourOf } from "@/components/ui/tone";

/** The colour of a chart's axes and grid lines. */
export const RULE = "var(--color-rule)";

/** The style of the text on a chart's axes. */
export const AXIS_TEXT = { fill: colourOf("muted") };
