/**
 * The session for heartbeats, halts and escalations. Agents mark a message that arrives there as
 * processed without reading it.
 */
export const COORDINATION_SESSION = "local-coordination";

/** An ordinary session, in which the requests of the coordination session are answered. */
export const OPERATOR_SESSION = "operator-decisions";

export function sessionToAnswerIn(session: string): string {
  return session === COORDINATION_SESSION ? OPERATOR_SESSION : session;
}

/** The sessions whose requests a message in this session can open or answer. */
export function sessionsAffectedBy(session: string): string[] {
  return session === OPERATOR_SESSION ? [session, COORDINATION_SESSION] : [session];
}
