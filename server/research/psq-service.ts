import { LONGEST_PSQ_TEXT, type ScoringBody } from "@/lib/companions/psq";
import { Refusal } from "@/lib/errors/refusal";
import type { PsqProfile } from "@/lib/model/kinds/psq-scores";
import { textsIn } from "@/server/index/words";
import { causeOf } from "@/server/platform/errors";
import { fieldsOf } from "@/server/platform/fields";
import { parseJson } from "@/server/platform/json-file";
import type { Reader } from "@/server/queries/reader";
import { recordDetail } from "@/server/queries/record";
import { readProfile } from "@/server/sources/values/psq";

const TIMEOUT_MS = 15_000;
const LONGEST_ANSWER = 2 ** 20;

export function textToScore(reader: Reader, body: ScoringBody): string {
  if ("text" in body) return body.text;
  const message = recordDetail(reader, "messages", body.messageId);
  const text = textsIn(["subject" in message ? message.subject : null, message.body]).join("\n");
  if (text === "") throw new Refusal(422, "That message has no subject or body to score.");
  return text;
}

async function textOf(response: Response): Promise<string> {
  let text = "";
  for await (const piece of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += piece;
    if (text.length > LONGEST_ANSWER) throw new Error("its answer is over 1 MB");
  }
  return text;
}

/** Asks the service at `url`, and only that address. Nothing is stored. */
export async function scoreText(
  url: string | null,
  text: string,
  timeoutMs = TIMEOUT_MS,
): Promise<PsqProfile & { caveats: string[] }> {
  if (url === null) {
    throw new Refusal(409, "No PSQ service is connected. Start Compositor with --psq-url URL.");
  }
  if (text.length > LONGEST_PSQ_TEXT) {
    throw new Refusal(
      422,
      `The text has ${text.length} characters. The most is ${LONGEST_PSQ_TEXT}.`,
    );
  }
  const address = new URL(url);
  address.pathname = address.pathname.replace(/(\/score)?\/*$/, "/score");
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(address, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ text }),
      redirect: "manual",
      signal,
    });
    const answer = await textOf(response);
    if (!response.ok)
      throw new Error(`it answered ${response.status} ${answer.slice(0, 200)}`.trim());
    const fields = fieldsOf(parseJson(answer).value, "utc");
    const profile = readProfile(fields);
    if (!profile) throw new Error("its answer scores none of the ten dimensions");
    return { ...profile, caveats: fields.caveats };
  } catch (error) {
    if (signal.aborted) {
      throw new Refusal(504, `The PSQ service did not answer within ${timeoutMs / 1000} seconds.`);
    }
    // The errors of fetch itself can quote the address, with any password in it.
    const cause =
      error instanceof TypeError
        ? `it cannot be reached (${causeOf(error.cause ?? "check --psq-url")})`
        : causeOf(error);
    throw new Refusal(502, `The PSQ service gave no score: ${cause}.`);
  }
}
