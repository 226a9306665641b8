import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { HUMAN } from "@/lib/agents/names";
import type { Letter } from "@/server/journal/delivery";
import { checkSignature } from "@/server/journal/signature";
import { contentIds } from "@/server/platform/content-id";
import { causeOf } from "@/server/platform/errors";
import { fieldsOf } from "@/server/platform/fields";
import { stampOf } from "@/server/platform/file-stamp";
import { type JsonFile, readJsonFile } from "@/server/platform/json-file";
import { createWhole, insideFolder, putSignal } from "@/server/platform/safe-files";
import { SESSIONS } from "@/server/sources/files/read-file";
import { partiesIn } from "@/server/sources/values/envelope";
import type { Scribe } from "./database-write";
import { FILENAME_TAKEN } from "./write-statements";

export function letterName(number: number): string {
  return `from-human-${String(number).padStart(3, "0")}.json`;
}

export function letterNumber(filename: string): number {
  return Number(/^from-human-(\d{1,9})\.json$/i.exec(filename)?.[1] ?? 0);
}

export function wakeName(agent: string): string {
  return `sync-wake-${agent}`;
}

/** A collector cannot sign, so its pen gives back the message as it was signed, turn and all. */
export interface Pen {
  publicKey: string;
  sign: (message: Letter["message"]) => Letter["message"];
}

type Row = Record<string, string | number | null>;

interface Written {
  filename: string;
  text: string;
  turn: number;
}

/**
 * A file, then its row, then the wake file: a file alone never reaches an agent. Each step first
 * looks whether it was already taken, so a delivery that was cut short anywhere can start over.
 */
export async function deliverLetter(letter: Letter, pen: Pen, scribe: Scribe): Promise<string> {
  const { database, agent } = letter;
  const inSession = <T>(work: (folder: string) => T): Promise<T> =>
    during("Writing the file", () =>
      insideFolder(letter.folder, [...SESSIONS.split("/"), letter.message.session_id], work),
    );

  for (let { number } = letter; ;) {
    const written = await inSession((folder) => writeOnce(folder, { ...letter, number }, pen));
    const row = database
      ? await during(`Adding its row to ${basename(database)}`, () =>
          addRow(scribe, database, rowOf(letter, written)),
        )
      : "had no database to add a row to";
    if (row !== FILENAME_TAKEN) {
      await during("Waking the agent", () => putSignal(letter.runDir, wakeName(agent), ""));
      return `wrote ${written.filename}, ${row}, and touched the wake file of ${agent}`;
    }
    // A row with no file has this name, so the message takes the next one.
    await inSession((folder) => rmSync(join(folder, written.filename)));
    number = letterNumber(written.filename) + 1;
  }
}

function addRow(scribe: Scribe, database: string, values: Row): Promise<string> {
  return scribe(database, { type: "message", values }).catch((error: unknown) => {
    if (causeOf(error) !== FILENAME_TAKEN) throw error;
    return FILENAME_TAKEN;
  });
}

async function during<T>(step: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new Error(`${step} failed: ${causeOf(error)}`, { cause: error });
  }
}

function writeOnce(folder: string, letter: Letter, pen: Pen): Written {
  const { message, number } = letter;
  const draft = join(folder, `.compositor-${message.verdict_id}.tmp`);
  let turn = message.turn;
  for (const filename of readdirSync(folder).filter((name) => letterNumber(name) >= number)) {
    const file = readIfSound(join(folder, filename));
    const fields = fieldsOf(file?.value, "utc");
    const itsTurn = fields.number("turn") ?? 0;
    const isThis = fields.text("verdict_id") === message.verdict_id;
    if (file && isThis && checkSignature(file, pen.publicKey) === "valid") {
      rmSync(draft, { force: true });
      return { filename, text: file.text, turn: itsTurn };
    }
    turn = Math.max(turn, itsTurn + 1);
  }

  const signed = pen.sign({ ...message, turn });
  const text = `${JSON.stringify(signed, null, 2)}\n`;
  const sessions = readdirSync(join(letter.folder, SESSIONS));
  for (let next = number; ; next++) {
    const filename = letterName(next);
    // meshd and agentd take a filename that any session has used for a duplicate.
    if (sessions.some((each) => existsSync(join(letter.folder, SESSIONS, each, filename))))
      continue;
    if (createWhole(join(folder, filename), draft, text))
      return { filename, text, turn: signed.turn };
  }
}

export function hasContent(path: string, cid: string): boolean {
  const file = readIfSound(path);
  return file !== null && contentIds(file.text).includes(cid);
}

function readIfSound(path: string): JsonFile | null {
  try {
    const stamp = stampOf(path);
    return stamp?.type === "file" ? readJsonFile(path, stamp.size) : null;
  } catch {
    return null;
  }
}

function rowOf({ message, agent }: Letter, { filename, text, turn }: Written): Row {
  const fields = fieldsOf(message, "utc");
  const recipients = partiesIn(fields, "to");
  return {
    session_name: message.session_id,
    filename,
    turn,
    message_type: message.message_type,
    from_agent: HUMAN,
    to_agent: recipients.length === 1 ? recipients.join() : agent,
    timestamp: message.timestamp,
    subject: message.subject,
    claims_count: 0,
    urgency: "normal",
    ack_required: 1,
    processed: 0,
    thread_id: message.thread_id,
    parent_thread_id: fields.text("parent_thread_id"),
    message_cid: contentIds(text)[0],
  };
}
