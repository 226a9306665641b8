/** The list queries that show whether transcripts and held calls have been set up. */
export const RECORDED_RUNS = "sessionId.missing=false&limit=1";
export const HELD_CALLS = "toolCall=true&limit=1";
