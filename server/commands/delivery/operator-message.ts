import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { HUMAN } from "@/lib/agents/names";
import { operatorFileName, operatorFileNumber } from "@/lib/agents/operator-files";
import type { OperatorMessage } from "@/server/journal/delivery";
import { checkSignature } from "@/server/journal/signature";
import { contentIds } from "@/server/platform/content-id";
import { causeOf } from "@/server/platform/errors";
import { fieldsOf } from "@/server/platform/fields";
import { stampOf } from "@/server/platform/file-stamp";
import { type JsonFile, readJsonFile } from "@/server/platform/json-file";
import { ownerCanRemoveFrom } from "@/server/platform/ownership";
import { createAtomically, insideFolder, writeSignalFile } from "@/server/platform/safe-files";
import { DATABASES } from "@/server/sources/discover";
import { SESSIONS } from "@/server/sources/files/read-file";
import { partiesIn } from "@/server/sources/values/envelope";
import type { DatabaseWriter } from "./database-write";
import { FILENAME_TAKEN, noTable } from "./write-statements";

export function wakeName(agent: string): string {
  return `sync-wake-${agent}`;
}

/**
 * Signs an operator message. A collector has no private key, so its `sign` returns the message as
 * the replica signed it, with the turn unchanged.
 */
export interface MessageSigner {
  publicKey: string;
  sign: (message: OperatorMessage["message"]) => OperatorMessage["message"];
}

type Row = Record<string, string | number | null>;

interface Written {
  filename: string;
  text: string;
  turn: number;
}

/** Writes one file in each turn of the event loop, so that a large batch cannot delay a pause. */
const oneAtATime = pLimit(1);
/**
 * Each folder passes one file at a time to `oneAtATime`, so that a batch for one agent does not
 * delay a message to another.
 */
const folderQueues = new Map<string, LimitFunction>();

/**
 * Writes the message's file, then its database row, then the wake file. An agent ignores a file
 * until it has a row. Each step first checks whether it was already done, so an interrupted
 * delivery can safely start over.
 */
export async function writeOperatorMessage(
  delivery: OperatorMessage,
  signer: MessageSigner,
  databaseWriter: DatabaseWriter,
): Promise<string> {
  const { message } = delivery;
  const steps = [...SESSIONS.split("/"), message.session_id];
  const inFolder = folderQueues.get(delivery.folder) ?? pLimit(1);
  folderQueues.set(delivery.folder, inFolder);
  const inSession = <T>(work: (folder: string) => T): Promise<T> =>
    inFolder(() =>
      oneAtATime(async () => {
        await nextTurn();
        return during("Writing the file", () => insideFolder(delivery.folder, steps, work));
      }),
    );

  for (let { number } = delivery; ;) {
    const written = await inSession((folder) => writeOnce(folder, { ...delivery, number }, signer));
    const row = await addRow(databaseWriter, delivery, rowOf(delivery, written));
    if (row !== FILENAME_TAKEN) {
      const waking = await during("Waking the agent", () => wake(delivery));
      return `wrote ${written.filename}, ${row}, and ${waking}`;
    }
    // Another row already has this filename, so remove the file and try the next number.
    await inSession((folder) => rmSync(join(folder, written.filename)));
    number = operatorFileNumber(written.filename) + 1;
  }
}

/**
 * A message names no database if none was known when it was composed, as in a collector's first
 * moments. Its row then goes to the first database in the folder that has a table of messages.
 */
async function addRow(
  databaseWriter: DatabaseWriter,
  { database, folder }: OperatorMessage,
  values: Row,
): Promise<string> {
  const files = database
    ? [database]
    : DATABASES.map((name) => join(folder, name)).filter(existsSync);
  for (const file of files) {
    const outcome = await during(`Adding its row to ${basename(file)}`, () =>
      databaseWriter(file, { type: "message", values }).catch((error: unknown) => {
        if (causeOf(error) === FILENAME_TAKEN) return FILENAME_TAKEN;
        if (!database && causeOf(error) === noTable("transport_messages")) return null;
        throw error;
      }),
    );
    if (outcome !== null) return outcome;
  }
  return "had no database to add a row to";
}

/**
 * The sync script removes its wake file at the start of a cycle, and exits if it cannot. So a file
 * that it may not remove would end every later cycle.
 */
function wake({ agent, folder, runDir }: OperatorMessage): string {
  if (!ownerCanRemoveFrom(folder, runDir))
    return `left no wake file, since the user of ${agent} could not remove it from ${runDir}`;
  writeSignalFile(runDir, wakeName(agent), "");
  return `touched the wake file of ${agent}`;
}

/** Runs one step of a delivery, and names the step in any error. */
async function during<T>(step: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new Error(`${step} failed: ${causeOf(error)}`, { cause: error });
  }
}

/** Writes the message's file under the first free number, unless an earlier try has written it. */
function writeOnce(folder: string, delivery: OperatorMessage, signer: MessageSigner): Written {
  const { message, number } = delivery;
  const draft = join(folder, `.compositor-${message.verdict_id}.tmp`);
  let turn = message.turn;
  for (const filename of readdirSync(folder).filter((name) => operatorFileNumber(name) >= number)) {
    const file = readIfValid(join(folder, filename));
    const fields = fieldsOf(file?.value, "utc");
    const itsTurn = fields.number("turn") ?? 0;
    const isThis = fields.text("verdict_id") === message.verdict_id;
    if (file && isThis && checkSignature(file, signer.publicKey) === "valid") {
      rmSync(draft, { force: true });
      return { filename, text: file.text, turn: itsTurn };
    }
    turn = Math.max(turn, itsTurn + 1);
  }

  const signed = signer.sign({ ...message, turn });
  const text = `${JSON.stringify(signed, null, 2)}\n`;
  const sessions = readdirSync(join(delivery.folder, SESSIONS));
  for (let next = number; ; next++) {
    const filename = operatorFileName(next);
    // meshd and agentd treat a filename as a duplicate even if another session used it.
    if (sessions.some((each) => existsSync(join(delivery.folder, SESSIONS, each, filename))))
      continue;
    if (createAtomically(join(folder, filename), draft, text))
      return { filename, text, turn: signed.turn };
  }
}

export function hasContent(path: string, cid: string): boolean {
  const file = readIfValid(path);
  return file !== null && contentIds(file.text).includes(cid);
}

function readIfValid(path: string): JsonFile | null {
  try {
    const stamp = stampOf(path);
    return stamp?.type === "file" ? readJsonFile(path, stamp.size) : null;
  } catch {
    return null;
  }
}

function rowOf({ message, agent }: OperatorMessage, { filename, text, turn }: Written): Row {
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
