import { basename, join } from "node:path";
import { canonicalName, HUMAN } from "@/lib/agents/names";
import { checkSignature } from "@/server/journal/signature";
import { contentIds } from "@/server/platform/content-id";
import { type Fields, fieldsOf } from "@/server/platform/fields";
import { stampOf } from "@/server/platform/file-stamp";
import { type JsonFile, readJsonFile } from "@/server/platform/json-file";
import { isMessage } from "@/server/sources/files/message-file";
import { SESSIONS } from "@/server/sources/files/read-file";
import { namesIn } from "@/server/sources/files/scan";
import { partiesIn } from "@/server/sources/values/envelope";
import type { Inspection, InspectedFolder } from "./inspection";
import type { Inventory } from "./inventory";

type SignatureStatus = "valid" | "invalid" | "unsigned" | "unchecked";

export interface Survey {
  /** Every file, as `SESSION/FILENAME`. */
  present: Set<string>;
  /** The files that are messages, and so should have a row. */
  messages: string[];
  /** The files that each session's manifest lists. */
  manifests: Map<string, Set<string>>;
  /** The agent's own mesh-state file, or the newest if several of its names have one. */
  state: Fields | null;
  ids: { stated: number; unverified: string[] };
  signatures: Record<SignatureStatus, string[]>;
}

interface SessionFile {
  /** `SESSION/FILENAME`. */
  path: string;
  session: string;
  name: string;
  /** Null if the file is not valid JSON. The check of sources reports broken files. */
  json: JsonFile | null;
}

/** Yields a folder's session files one at a time, so that a large folder is never all in memory. */
function* sessionFiles(folder: string): Generator<SessionFile> {
  for (const session of namesIn(join(folder, SESSIONS))) {
    for (const name of namesIn(join(folder, SESSIONS, session))) {
      const file = join(folder, SESSIONS, session, name);
      let json = null;
      try {
        const stamp = stampOf(file);
        if (stamp?.type === "file" && /\.json$/i.test(name)) json = readJsonFile(file, stamp.size);
      } catch {
        // A broken file still counts as present.
      }
      yield { path: `${session}/${name}`.normalize(), session, name, json };
    }
  }
}

/** Reads a folder's session files once, and gathers what the drift and authenticity checks need. */
export function survey(
  { names, folder }: InspectedFolder,
  rows: Inventory["messages"],
  { thorough, publicKey }: Inspection,
): Survey {
  const rowIds = new Map(rows?.map(({ path, cid }) => [path, cid]));
  const found: Survey = {
    present: new Set(),
    messages: [],
    manifests: new Map(),
    state: null,
    ids: { stated: 0, unverified: [] },
    signatures: { valid: [], invalid: [], unsigned: [], unchecked: [] },
  };
  for (const { path, session, name, json } of folder === null ? [] : sessionFiles(folder)) {
    found.present.add(path);
    if (!json) continue;
    const fields = fieldsOf(json.value, "utc");
    if (/^manifest\.json$/i.test(name)) {
      const listed = listedIn(fields).map((each) => `${session}/${basename(each)}`.normalize());
      if (listed.length > 0) found.manifests.set(session.normalize(), new Set(listed));
    } else if (session === "local-coordination" && /^(heartbeat|mesh-state)-/i.test(name)) {
      const reporter = /^mesh-state-(.+)\.json$/i.exec(name)?.[1] ?? "";
      const isNewest =
        (fields.moment("timestamp") ?? "") >= (found.state?.moment("timestamp") ?? "");
      if (isNewest && names.includes(canonicalName(reporter, new Map()))) found.state = fields;
    } else if (isMessage(fields)) {
      // Agents do not index their halts and escalations.
      if (session !== "local-coordination") found.messages.push(path);
      if (!thorough) continue;
      const stated = (fields.text("message_cid") ?? rowIds.get(path))
        ?.replace(/^sha256:/, "")
        .toLowerCase();
      if (stated) found.ids.stated++;
      if (stated && !contentIds(json.text).includes(stated)) found.ids.unverified.push(path);
      if (isFromHuman(fields))
        found.signatures[signatureStatusOf(json, fields, session, publicKey)].push(path);
    }
  }
  return found;
}

function listedIn(manifest: Fields): string[] {
  return manifest
    .list("messages")
    .flatMap((each) =>
      typeof each === "string" ? each : (manifest.of(each).text("filename", "file") ?? []),
    );
}

function isFromHuman(message: Fields): boolean {
  return canonicalName(partiesIn(message, "from", "from_agent")[0] ?? "", new Map()) === HUMAN;
}

/** Checks a message's signature. A verdict that was moved to another session counts as invalid. */
function signatureStatusOf(
  json: JsonFile,
  message: Fields,
  session: string,
  publicKey: string | null,
): SignatureStatus {
  if (message.raw("signature.value") === null) return "unsigned";
  if (publicKey === null) return "unchecked";
  const checked = checkSignature(json, publicKey);
  return checked === "valid" && message.raw("session_id") !== session ? "invalid" : checked;
}
