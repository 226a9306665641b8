/** The list queries that show whether folders, transcripts and held calls have been set up. */
export const WATCHED_FOLDERS = "type=files&agent.missing=false&limit=1";
export const RECORDED_RUNS = "sessionId.missing=false&limit=1";
export const HELD_CALLS = "toolCall=true&limit=1";
