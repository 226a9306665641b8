/** The list queries whose totals confirm two of the first steps. */
export const RECORDED_RUNS = "sessionId.missing=false&limit=1";
export const HELD_CALLS = "toolCall=true&limit=1";
