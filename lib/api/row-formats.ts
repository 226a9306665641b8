import { Refusal } from "@/lib/errors/refusal";

/** The formats for rows, with their media types. A format's name is also its file extension. */
export const ROW_FORMATS = {
  csv: "text/csv",
  json: "application/json",
  ndjson: "application/x-ndjson",
};
export type RowFormat = keyof typeof ROW_FORMATS;

/** A name for a download, of characters that are safe in a header and on every file system. */
export function fileNameOf(parts: (string | null | undefined)[], extension: string): string {
  const words = parts
    .join(" ")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .match(/[A-Za-z0-9]+/g);
  return `${["compositor", ...(words ?? [])].join("-").slice(0, 100)}.${extension}`;
}

export function formatAmong<Name extends string>(
  formats: Record<Name, unknown>,
  name: string,
): Name {
  const known = (given: string): given is Name => Object.hasOwn(formats, given);
  if (known(name)) return name;
  throw new Refusal(
    400,
    `There is no format "${name}". There are: ${Object.keys(formats).join(", ")}.`,
  );
}
