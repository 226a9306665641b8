import { basename } from "node:path";
import type { Json } from "@/lib/model/base";
import type { Message } from "@/lib/model/kinds/messages";
import type { Kind, MeshRecord, RecordText, WholeRecord } from "@/lib/model/record";
import { factOf } from "@/server/index/facts";
import { select } from "@/server/index/select";
import { type Shown, shownForm } from "@/server/index/shown-form";
import { parseJson } from "@/server/platform/json-file";
import { maskJson } from "@/server/platform/secrets/mask";
import { stored } from "@/server/platform/sql";
import { envelopeOf } from "@/server/sources/files/message-file";
import { among } from "./filter";
import type { Reader } from "./reader";

/** A longer file is sent only when the whole is asked for. */
const LONGEST_FILE = 500_000;

/**
 * Returns the text of a message's file. Null for the open audience, whose records have no origins.
 */
function fileOf(reader: Reader, record: MeshRecord): string | null {
  const origin = record.origins.find(({ table }) => table === null);
  if (record.kind !== "messages" || !origin) return null;
  const fact = factOf(reader, { root: origin.folder, path: origin.path, table: null }, "message");
  return fact?.type === "message-file" ? (fact.file.text ?? null) : null;
}

export function reasonForNoBody(reader: Reader, { origins, session, filenames }: Message): string {
  if (!reader.seesAll) return "Bodies are withheld from readers who may not see private tiers.";
  if (origins.some(({ table }) => table === null))
    return "Its file holds only the envelope: no text beside its subject, claims and flags.";
  const paths = origins.flatMap(({ folder }) =>
    filenames.map((name) => `${basename(folder)}/transport/sessions/${session}/${name}`),
  );
  const { sql, params } = among("path", paths);
  const [problem] = select(reader, "problems", `WHERE ${sql}`, ...params);
  return problem
    ? `Its file is broken. ${problem.message}`
    : "Only its row in a database was found, and a row holds no body.";
}

function withEnvelope(file: string | null): { file: string | null; envelope: Json } {
  return { file, envelope: file === null ? null : envelopeOf(parseJson(file).value) };
}

/** The record before it was masked or cut, if it was. */
function originalOf(reader: Reader, kind: Kind, id: string): Shown | null {
  const row = reader.get<{ record: string; body: string | null }>(
    "SELECT record, body FROM originals WHERE kind = ? AND id = ?",
    kind,
    id,
  );
  return row ? { record: stored(row.record), body: stored(row.body ?? "null") } : null;
}

/**
 * Returns a record's file with secrets masked, and whether the record or file was masked or cut.
 */
export function recordText(reader: Reader, record: MeshRecord): RecordText {
  const file = fileOf(reader, record);
  const maskedFile = file && maskJson(file);
  const tooLong = file !== null && file.length > LONGEST_FILE;
  const original = originalOf(reader, record.kind, record.id);
  const uncut = original && shownForm(original, { whole: true });
  const cut = original && shownForm(original);
  return {
    ...withEnvelope(tooLong ? null : maskedFile),
    masked: uncut !== null || maskedFile !== file,
    cut: tooLong || JSON.stringify(cut?.record) !== JSON.stringify(uncut?.record),
  };
}

/**
 * Returns a record uncut. With `reveal` its secrets are unmasked too, which the caller must audit.
 */
export function wholeRecord(reader: Reader, shown: Shown, { reveal = false } = {}): WholeRecord {
  const original = originalOf(reader, shown.record.kind, shown.record.id) ?? shown;
  const file = fileOf(reader, shown.record);
  const maskedFile = reveal ? file : file && maskJson(file);
  const masked = reveal ? null : shownForm(original, { whole: true });
  const { record, body } = masked ?? original;
  return {
    ...record,
    body,
    ...withEnvelope(maskedFile),
    masked: masked !== null || maskedFile !== file,
    cut: false,
  };
}
