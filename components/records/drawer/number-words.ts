import { durationInWords } from "@/lib/text/words";

/** The fields whose number names something, and is no amount. */
const IDENTIFIER = /^(id|turn|seq|entry|round|number|year)$|(Id|Number|Session|Version|Code)$/;

/** A field's number, never rounded. Only an amount has thousands separators. */
export function numberInWords(name: string, value: number): string {
  if (name === "durationMs") return durationInWords(value);
  if (IDENTIFIER.test(name)) return String(value);
  return value.toLocaleString("en-US", { maximumFractionDigits: 20 });
}
