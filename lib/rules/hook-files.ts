/** Where the hook keeps its script, its key and its notes, within an agent's folder. */
export const HOOK_FOLDER = ".claude/compositor";

/**
 * The hook's log of one session. Each line is the id of a call that it saw, or of an operator's
 * message that it passed on.
 */
export function seenLogOf(session: string): string {
  return `seen/${encodeURIComponent(session)}.log`;
}

/** The files in `HOOK_FOLDER`. */
export const HOOK_FILES = {
  script: "hook.cjs",
  settings: "settings.json",
  lastAnswer: "last-answer.json",
};

export interface HookSettings {
  url: string;
  key: string;
  installedAt: string;
  /** How long a call is held before it is refused. */
  holdSeconds: number;
}
