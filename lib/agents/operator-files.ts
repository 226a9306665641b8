/** The name of the file in which an agent gets an operator's message. */
export function operatorFileName(number: number): string {
  return `from-human-${String(number).padStart(3, "0")}.json`;
}

/** The number in such a name, or 0 for any other name. */
export function operatorFileNumber(filename: string): number {
  return Number(/^from-human-(\d{1,9})\.json$/i.exec(filename)?.[1] ?? 0);
}
