import { join } from "node:path";
import type { Plan } from "@/lib/commands";
import { Json } from "@/lib/model/base";
import type { Verdict } from "@/lib/model/approval";
import { HUMAN } from "@/lib/names";
import { hostOf, isPeer, isReported } from "@/lib/place";
import { letterName, letterNumber, wakeName } from "@/server/delivery/letter";
import { isPlainName } from "@/server/delivery/safe-files";
import { select } from "@/server/index/select";
import type { Letter } from "@/server/journal/delivery";
import { PEER_SESSION } from "@/server/peers/inbound";
import { hostsOf } from "@/server/queries/hosts";
import { addresseesOf, foldersOf } from "./addressees";
import type { Matter } from "./matter";
import type { Office } from "./office";

export interface Wording {
  verdictId: string;
  actor: string;
  verdict: Verdict;
  reason: string | null;
}

const WORDS = {
  approve: { lead: "Approved", verdict: "APPROVE" },
  deny: { lead: "Denied", verdict: "DENY" },
  reply: { lead: "Reply", verdict: null },
};

/** A deferral writes nothing, since any message from `human` would release a waiting gate. */
export function lettersFor(office: Office, matter: Matter, wording: Wording): Letter[] {
  if (wording.verdict === "defer") return [];
  const { reader } = office;
  const { session, thread, round, parties, cid } = matter;
  const { lead, verdict } = WORDS[wording.verdict];
  const subject = `${lead}: ${matter.subject}`;
  const [request] = select(reader, "messages", "WHERE id = ?", matter.messageId);
  const lastTurn = reader.get<{ turn: number | null }>(
    "SELECT max(+turn) turn FROM messages WHERE session = ?",
    session,
  )?.turn;
  const taken = select(
    reader,
    "messages",
    `WHERE session = ? AND +"from" = ?`,
    session,
    HUMAN,
  ).flatMap(({ filenames }) => filenames);
  const addressees = addresseesOf(reader, parties, matter.origins);
  const recipients = parties.map((party) => ({
    agent_id: foldersOf(reader, party)[0]?.agent ?? party,
  }));
  const hosts = hostsOf(reader);
  const overrides = round !== null && verdict !== null;

  return addressees.map((addressee) => {
    const here = request?.origins.find(
      ({ folder, table }) => folder === addressee.folder && table === null,
    );
    const message = {
      schema: overrides ? "consensus-decision/v1" : "interagent/v1",
      // The folder's own spelling, which may be another normal form of the session's name.
      session_id: here?.path.split("/").at(-2) ?? session,
      turn: Math.max(lastTurn ?? 0, office.lastVerdictTurn(session)) + 1,
      timestamp: new Date().toISOString().replace(/\.\d+Z$/, "Z"),
      message_type: verdict === null ? "response" : "decision",
      ...(overrides && { authority: "human-ttp" }),
      from: { agent_id: HUMAN, role: "operator", instance: wording.actor },
      to:
        recipients.length === 1
          ? recipients[0]
          : [...new Map(recipients.map((each) => [each.agent_id, each])).values()],
      in_response_to: here?.path.split("/").at(-1) ?? matter.filenames[0] ?? null,
      thread_id: thread,
      parent_thread_id: request?.parentThread ?? null,
      subject,
      urgency: "normal",
      ack_required: false,
      payload: {
        subject,
        ...(verdict === null ? { text: wording.reason } : { verdict, reason: wording.reason }),
        request_cid: cid,
      },
      verdict_id: wording.verdictId,
    };
    const number = Math.max(0, ...taken.map(letterNumber)) + 1;
    const host = hostOf(addressee.folder);
    const runDir = hosts.find(({ name }) => name === host)?.runDir ?? office.settings.runDir;
    const read = request?.origins.find(({ table }) => table === null);
    const answers = host !== null &&
      here &&
      here === read &&
      request?.cid && { path: here.path, cid: request.cid };
    return { type: "letter", ...addressee, runDir, number, ...(answers && { answers }), message };
  });
}

export function obstacleTo(matter: Matter, verdict: Verdict, letters: Letter[]): string | null {
  if (verdict === "defer") return null;
  if (letters.length === 0) return "No agent's folder is watched in which an answer could be left.";
  if (letters.some(({ folder }) => isPeer(folder)) && !PEER_SESSION.test(matter.session))
    return `A peer takes no session that is named ${JSON.stringify(matter.session)}.`;
  const [odd] = [matter.session, ...letters.map(({ agent }) => agent)].filter(
    (name) => !isPlainName(name),
  );
  return odd === undefined
    ? null
    : `${JSON.stringify(odd)} is not safe as the name of a file or folder.`;
}

export function planFor(office: Office, matter: Matter, wording: Wording): Plan {
  const letters = lettersFor(office, matter, wording);
  const inFolder = (folder: string): boolean => !isPeer(folder) && !isReported(folder);
  const waiting = "WHERE session = ? AND awaiting = ? AND status = 'waiting' ORDER BY _tie";
  return {
    letters: letters.map(({ agent, folder, database, runDir, number, message }) => ({
      agent,
      file: inFolder(folder)
        ? [folder, "transport/sessions", message.session_id, letterName(number)].join("/")
        : folder,
      message: Json.parse(message),
      database,
      wakeFile: inFolder(folder) ? join(runDir, wakeName(agent)) : null,
    })),
    releases: select(office.reader, "gates", waiting, matter.session, HUMAN).filter(({ origins }) =>
      origins.some((origin) => letters.some(({ folder }) => folder === origin.folder)),
    ),
    obstacle: obstacleTo(matter, wording.verdict, letters),
  };
}
