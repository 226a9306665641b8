/** How many characters of a field are shown. */
export const LONGEST = { name: 200, heading: 240, line: 1000, prose: 20_000 };

/** The result is within the limit, so cutting it again changes nothing. */
export function cutTo(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
