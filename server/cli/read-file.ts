import { readFileSync } from "node:fs";
import { parseOrRefuse } from "@/lib/errors/validation";
import { Prices } from "@/lib/runs/prices";
import { keyIdOf } from "@/server/journal/signature";
import { causeOf } from "@/server/platform/errors";
import { fieldsOf } from "@/server/platform/fields";
import { decode, parseJson } from "@/server/platform/json-file";

/** Reads a text file that the user named, and names the file in any error. */
export function readAs<T>(file: string, read: (text: string) => T): T {
  try {
    return read(decode(readFileSync(file)));
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${causeOf(error).replace(/\.$/, "")}.`, { cause: error });
  }
}

/** Reads a public key from a file that holds PEM, or the JSON of `/api/v1/public-key`. */
export function readPublicKey(file: string): string {
  return readAs(file, (text) => {
    const pem = text.trimStart().startsWith("{")
      ? fieldsOf(parseJson(text).value, "utc").text("publicKey")
      : text;
    if (!pem?.includes("BEGIN PUBLIC KEY")) throw new Error("it holds no public key");
    keyIdOf(pem);
    return pem;
  });
}

export function readPrices(file: string): Prices {
  return readAs(file, (text) => parseOrRefuse(Prices, parseJson(text).value, "it"));
}
