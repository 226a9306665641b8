/**
 * Progress goes to stderr, because stdout belongs to the command that `npm start` runs.
 * @param {string} text
 * @returns {void}
 */
export function report(text) {
  process.stderr.write(`compositor: ${text}\n`);
}

/**
 * @param {unknown} error
 * @returns {never}
 */
export function exitWith(error) {
  report(error instanceof Error ? error.message : String(error));
  process.exit(1);
}
