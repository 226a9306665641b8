import { issueInWords, issuesOf } from "@/lib/errors/validation";

/** The `code` of a system or SQLite error, such as `ENOENT` or `SQLITE_BUSY`. */
export function codeOf(error: unknown): string {
  // A SQLite error that was thrown on another thread arrives as a plain object with only a code.
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : "";
}

export const DAMAGED = "the database is damaged or cut short";

const CAUSE_BY_CODE: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  ENOENT: "it does not exist",
  ENOTDIR: "a part of its path is not a folder",
  EISDIR: "it is a folder",
  ELOOP: "its symbolic links form a loop",
  ENOSPC: "the disk is full",
  EROFS: "the file system is read-only",
  ERR_SSL_WRONG_VERSION_NUMBER: "it does not speak TLS, so its address may begin with http://",
  SQLITE_FULL: "the disk is full",
  SQLITE_BUSY: "the database is locked",
  SQLITE_NOTADB: "it is not a SQLite database",
  SQLITE_CORRUPT: DAMAGED,
};

/** Why something failed, as a clause to put after a colon. */
export function causeOf(error: unknown): string {
  const [issue] = issuesOf(error);
  if (issue) return issueInWords(issue, "it");
  return (
    CAUSE_BY_CODE[codeOf(error)] ??
    (error instanceof Error ? error.message : codeOf(error) || String(error))
  );
}

/** As `causeOf`, but for an error that only wraps the real one, as those of `fetch` do. */
export function innerCauseOf(error: unknown): string {
  return causeOf(error instanceof Error ? (error.cause ?? error) : error);
}

/** As `causeOf`, but a system error also names its file, for when the caller cannot know that. */
export function pathAndCauseOf(error: unknown): string {
  const hasPath = error instanceof Error && "path" in error && codeOf(error) in CAUSE_BY_CODE;
  return hasPath ? `${String(error.path)}: ${causeOf(error)}.` : causeOf(error);
}
