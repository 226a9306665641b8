import { z } from "zod";
import { sessionFile } from "@/demo/folder/folder";
import type { WorkContext } from "@/demo/context";
import type { AgentId } from "@/demo/story/agents";
import { act } from "./actions";
import type { Gate } from "./gates";
import { closeSession } from "./manifest";
import { requestIn } from "./requests";
import { send } from "./send";
import { HELD_SESSION } from "./tool-calls";

export interface Inbound {
  session_name: string;
  filename: string;
  from_agent: string;
  thread_id: string | null;
}

const Verdict = z.object({
  payload: z.object({ verdict: z.string(), conditions: z.array(z.string()).optional() }),
});

const Directive = z.object({
  subject: z.string(),
  payload: z.object({
    directive_id: z.string(),
    about: z.array(z.object({ title: z.string() })).default([]),
  }),
});

/** Replies to an operator's directive or verdict. `gate` is the one that it released, if any. */
export function answerHuman(
  context: WorkContext,
  agent: AgentId,
  inbound: Inbound,
  gate?: Gate,
): void {
  const { session_name: session, filename } = inbound;
  const folder = context.folder(agent);
  const message = folder.readJson(sessionFile(session, filename));
  const { verdict, conditions } = Verdict.safeParse(message).data?.payload ?? {};
  const directive = Directive.safeParse(message).data;
  const request = gate && requestIn(agent, session);
  const reply = (subject: string, body: string): void => {
    const thread = inbound.thread_id ?? session;
    send(context, {
      from: agent,
      to: "human",
      type: "ack",
      session,
      thread,
      inResponseTo: filename,
      subject,
      body,
    });
  };

  if (directive) {
    const { subject, payload } = directive;
    act(context, agent, {
      type: "directive",
      description: `Directed by a human: ${subject}`,
      tier: 3,
    });
    const looked = payload.about.map(({ title }) => ` I have looked at "${title}".`).slice(0, 3);
    reply(`Will do: ${subject}`, `I have put this first in my queue.${looked.join("")}`);
    return;
  }
  // The verdict on a held call is for the hook, so the agent has nothing to say to it.
  if (session === HELD_SESSION) return;
  if (!request) {
    reply(
      "Noted, with thanks",
      "Nothing here was waiting on an answer, so my plans are unchanged.",
    );
    return;
  }
  if (verdict === "APPROVE" || conditions) {
    const description = `Approved by a human: ${request.plan}`;
    act(context, agent, { type: request.session, description, tier: 3 });
    const terms =
      conditions && `I accept your conditions, and will meet them first: ${conditions.join("; ")}`;
    reply(
      `Proceeding: ${request.plan}`,
      terms ?? "Thank you. I am starting now, exactly as proposed.",
    );
  } else if (verdict === "DENY") {
    reply(
      `Standing down: ${request.plan}`,
      "Understood. I have dropped the plan and changed nothing.",
    );
  } else {
    reply(
      `Noted: your reply on the plan to ${request.plan}`,
      "It holds no approval, so I will not go ahead.",
    );
  }
  closeSession(folder, session);
}

export function announceFallback(context: WorkContext, agent: AgentId, gate: Gate): void {
  const session = gate.session_name;
  send(context, {
    from: agent,
    to: "human",
    type: "notification",
    session,
    thread: session,
    inResponseTo: gate.outbound_filename,
    subject: `No answer in time, so I will ${gate.fallback_action.replaceAll("-", " ")}`,
    body: "The gate reached its deadline. I am taking the fallback that the request named.",
  });
  closeSession(context.folder(agent), session);
}
