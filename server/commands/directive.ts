import { randomBytes } from "node:crypto";
import { ALL, canonicalName, HUMAN } from "@/lib/agents/names";
import type { NoteBody, Plan, Receipt } from "@/lib/api/commands";
import type { DirectiveBody } from "@/lib/api/directives";
import { sessionToAnswerIn } from "@/lib/approvals/session-names";
import { Refusal } from "@/lib/errors/refusal";
import { titleOf } from "@/lib/model/catalogue";
import { watchedAs } from "@/lib/model/kinds/agents";
import type { Attachment, Directive } from "@/lib/model/kinds/directives";
import type { RecordRef } from "@/lib/model/record";
import { someOf } from "@/lib/text/words";
import { select } from "@/server/index/select";
import type { OperatorMessage } from "@/server/journal/delivery";
import type { EventOf } from "@/server/journal/event";
import type { Reader } from "@/server/queries/reader";
import { recordOr404 } from "@/server/queries/record";
import { addresseesOf, lookUpAgent, allAddressees, foldersOf } from "./addressees";
import { type CommandContext, recordOnceIndexed, isIndexWhole } from "./context";
import { deliverEntry, recordAndDeliver } from "./deliveries";
import { addressesIn, messageTime, nextTurnIn, unsafeName } from "./envelope";
import { planOf } from "./plan";

type Sent = EventOf<"directive.sent">;

/** The id also names the directive's own session, so it must match `PEER_SESSION`. */
function newId(): string {
  return `directive-${messageTime().slice(0, 10)}-${randomBytes(4).toString("hex")}`;
}

function meansEveryAgent(name: string): boolean {
  return canonicalName(name, new Map()) === ALL;
}

/** Why a directive to every agent cannot go yet. Null if it can, or if it names its agents. */
function whyTooEarly(context: CommandContext, names: string[]): string | null {
  return names.some(meansEveryAgent) && !isIndexWhole(context)
    ? "Not every agent has been read yet. Name the agents, or try again."
    : null;
}

/** Resolves names to agents. If one of them cannot be written to, `obstacle` says why. */
function recipientsOf(reader: Reader, names: string[]): { to: string[]; obstacle: string | null } {
  const all = allAddressees(reader);
  const isReachable = (id: string): boolean => foldersOf(reader, id, all).length > 0;
  const agents = select(reader, "agents", "ORDER BY id");
  const to = new Set<string>();
  for (const name of names) {
    if (meansEveryAgent(name)) {
      for (const { id, retired } of agents) if (!retired && isReachable(id)) to.add(id);
      continue;
    }
    const agent = lookUpAgent(reader, name);
    if (!agent) return { to: [], obstacle: `There is no agent named ${JSON.stringify(name)}.` };
    const { id } = watchedAs(agents, agent.id) ?? agent;
    if (!isReachable(id))
      return { to: [], obstacle: `No folder of ${id} is watched, so it cannot be told.` };
    to.add(id);
  }
  return { to: [...to], obstacle: to.size > 0 ? null : "It has no agent to go to." };
}

/** Describes a record to the agent. It cannot look an id up, so it also gets the message's file. */
function attach(context: CommandContext, { kind, id }: RecordRef): Attachment & object {
  const record = recordOr404(context.reader, kind, id);
  const messageId = "messageId" in record ? record.messageId : record.id;
  const [message] = select(context.reader, "messages", "WHERE id = ?", messageId);
  const place = message && { session_id: message.session, filename: message.filename };
  return { kind, id: record.id, title: titleOf(record), ...place };
}

/** Composes a directive, with a message for each agent, and says what sending it would do. */
function compose(context: CommandContext, actor: string, given: DirectiveBody): [Sent, Plan] {
  const { subject, body, dueAt } = given;
  const id = newId();
  const timestamp = messageTime();
  const session = sessionToAnswerIn(given.session ?? id);
  const { to, obstacle } = recipientsOf(context.reader, given.to);
  const about = given.about.map((ref) => attach(context, ref));
  const firstTurn = nextTurnIn(context, session);
  const addressOf = addressesIn(context);

  // Each agent's message has a turn of its own, or the messages would be taken for copies of one.
  const deliveries = to.flatMap((agent, place) =>
    addresseesOf(context.reader, [agent], []).map((addressee): OperatorMessage => {
      const { turn, ...address } = addressOf(addressee, firstTurn + place);
      const message = {
        schema: "interagent/v1",
        session_id: session,
        turn,
        timestamp,
        // agentd skips a request only if it has expired, so `expires_at` is left out.
        message_type: "request",
        from: { agent_id: HUMAN, role: "operator", instance: actor },
        to: { agent_id: addressee.agent },
        thread_id: session,
        subject,
        urgency: "normal",
        ack_required: true,
        payload: {
          subject,
          body,
          directive_id: id,
          directed_by: actor,
          ...(dueAt !== null && { due_at: dueAt }),
          ...(about.length > 0 && { about }),
          ...(to.length > 1 && { also_sent_to: to.filter((other) => other !== agent) }),
          how_to_reply: "Reply to human in this session, naming this file in in_response_to.",
        },
        verdict_id: id,
      };
      return { ...address, message };
    }),
  );
  const plan = planOf(context, session, to, deliveries);
  return [
    { action: "directive.sent", id, subject, body, session, dueAt, about, deliveries },
    {
      ...plan,
      obstacle: whyTooEarly(context, given.to) ?? obstacle ?? unsafeName(session, deliveries),
    },
  ];
}

export function planDirective(
  context: CommandContext,
  actor: string,
  { to, session }: Pick<DirectiveBody, "to" | "session">,
): Plan {
  const words = { subject: "(your subject)", body: "(your words)", dueAt: null, about: [] };
  return compose(context, actor, { to, session, ...words, releaseGates: false })[1];
}

export async function sendDirective(
  context: CommandContext,
  actor: string,
  given: DirectiveBody,
): Promise<Directive & Receipt> {
  if (given.dueAt !== null && Date.parse(given.dueAt) <= Date.now())
    throw new Refusal(400, "That due time has passed.");
  const tooEarly = whyTooEarly(context, given.to);
  if (tooEarly !== null) throw new Refusal(503, tooEarly);
  const entry = await context.journal.append(actor, () => {
    const [event, { obstacle, releases }] = compose(context, actor, given);
    if (obstacle !== null) throw new Refusal(422, obstacle);
    const gates = releases.map(({ key }) => key);
    if (gates.length === 0 || given.releaseGates) return event;
    const detail =
      `Any message from you in this session releases ${someOf(gates)}, whatever it says. ` +
      `Leave "session" out, or set "releaseGates".`;
    throw new Refusal(409, detail, { gates });
  });
  const receipt = await deliverEntry(context, entry);
  return { ...(await recordOnceIndexed(context, "directives", entry.event.id)), ...receipt };
}

export async function stopWaiting(
  context: CommandContext,
  actor: string,
  id: string,
  { note }: NoteBody,
): Promise<Receipt> {
  const { key, agent, subject, waiting } = recordOr404(context.reader, "followups", id);
  if (!waiting || agent === null) throw new Refusal(409, "Nobody waits for that any more.");
  return recordAndDeliver(context, actor, { action: "followup.closed", key, agent, subject, note });
}
