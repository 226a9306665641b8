import { isPeer, isReported } from "@/lib/agents/place";
import { VERDICT_WORDS } from "@/lib/approvals/outcome";
import { monitorInWords } from "@/lib/model/kinds/pins";
import { ruleTitleOf } from "@/lib/model/kinds/rules";
import { TRIAGE_WORDS } from "@/lib/model/triage";
import { counted } from "@/lib/text/words";
import type { Delivery } from "./delivery";
import type { EventOf, JournalEvent } from "./event";

const REVIEWS = {
  confirm: "Confirmed",
  reject: "Rejected",
  add: "Added",
  withdraw: "Withdrew the review of",
};

const INCIDENT_CHANGES = { open: "Opened", acknowledge: "Acknowledged", note: "Added a note to" };

/** An event as one line of the audit log. */
export function describeEvent(event: JournalEvent): string {
  switch (event.action) {
    case "key.created":
      return `Created the ${event.role} key ${event.name}`;
    case "key.revoked":
      return `Revoked the key ${event.name}`;
    case "link.issued":
      return `Issued a sign-in link for ${event.name}`;
    case "session.opened":
      return `Signed in with ${event.link === null ? "a key" : "a link"}`;
    case "session.closed":
      return "Signed out";
    case "person.signed-in":
      return `Signed in through the identity provider, with the ${event.role} role`;
    case "person.signed-out":
      return `Ended the sessions of ${event.name}`;
    case "verdict.given":
      return `${VERDICT_WORDS[event.verdict]}${event.conditions ? " with conditions" : ""}: ${event.subject}`;
    case "verdicts.given":
      return `${VERDICT_WORDS[event.verdicts[0]?.verdict ?? "approve"]} ${counted(event.verdicts.length, "request")} at once`;
    case "approval.first-given":
      return `Gave the first of two approvals: ${event.subject}`;
    case "directive.sent":
      return `Sent a directive: ${event.subject}`;
    case "followup.closed":
      return `Stopped waiting for ${event.agent}: ${event.subject}`;
    case "breaker.set":
      return `${event.paused ? "Paused" : "Resumed"} ${event.agent ?? "the mesh"}`;
    case "budget.changed":
      return describeBudgetChange(event);
    case "flag.resolved":
      return `Resolved the flag: ${event.text}`;
    case "claim.verified":
      return `Verified the claim: ${event.text}`;
    case "debt.triaged":
      return `Triage: ${countedItems(event.items)} ${TRIAGE_WORDS[event.triage]}`;
    case "triage.undone":
      return `Undid the triage of ${countedItems(event.items)} in entry ${event.entry}`;
    case "agent.named":
      return describeNaming(event);
    case "rule.added":
      return `Added a rule for ${event.agent ?? "every agent"}: ${ruleTitleOf({ ...event, action: event.effect })}`;
    case "rule.removed":
      return `Removed a rule: ${event.title}`;
    case "run.instructed":
      return `Sent words into a run of ${event.agent ?? "an unknown agent"}: ${event.text}`;
    case "incident.noted":
      return `${INCIDENT_CHANGES[event.change]} the incident: ${event.incident.title}`;
    case "pin.added":
      return `Pinned ${event.name}`;
    case "pin.removed":
      return `Removed the pin ${event.name}`;
    case "monitor.set":
      return event.monitor
        ? `Set a monitor on ${event.name}: ${monitorInWords(event.monitor)}`
        : `Stopped monitoring ${event.name}`;
    case "monitor.silenced":
      return event.until
        ? `Silenced the monitor ${event.name} until ${event.until}`
        : `Ended the silence of the monitor ${event.name}`;
    case "monitor.changed":
      return `The monitor ${event.name} is ${event.state}. ${event.detail}`;
    case "alert.raised":
      return `Raised an alert: ${event.title}`;
    case "lineage.reviewed":
      return event.parentKind === "messages"
        ? `${REVIEWS[event.review]} the tie of ${event.child} to the message ${event.parent}`
        : `${REVIEWS[event.review]} the link from ${event.child} to its parent ${event.parent}`;
    case "query.saved":
      return `Saved the query: ${event.name}`;
    case "secret.revealed":
      return `Revealed the secrets in ${event.kind}/${event.id}`;
    case "query.removed":
      return `Removed the saved query: ${event.name}`;
    case "delivery.done":
      return `Delivered ${event.delivery}: ${event.outcome}`;
    case "delivery.failed":
      return `Could not deliver ${event.delivery}: ${event.error}`;
    case "delivery.dropped":
      return `Gave up delivering ${event.delivery}: ${event.reason}`;
    case "delivery.retried":
      return `Sent ${event.delivery} again`;
  }
}

function countedItems(items: EventOf<"debt.triaged">["items"]): string {
  const flags = items.filter(({ kind }) => kind === "flags").length;
  const claims = items.length - flags;
  return [flags && counted(flags, "flag"), claims && counted(claims, "claim")]
    .filter(Boolean)
    .join(" and ");
}

function describeNaming({ change, agent, other }: EventOf<"agent.named">): string {
  return {
    merge: `Merged ${agent} into ${other ?? ""}`,
    split: `Split ${other ?? ""} from ${agent}`,
    "keep-apart": `Kept ${agent} apart from ${other ?? ""}`,
    retire: `Retired ${agent}`,
    restore: `Restored ${agent}`,
  }[change];
}

function describeBudgetChange({ change, agent, cutoff }: EventOf<"budget.changed">): string {
  return {
    reset: `Reset the budget of ${agent}`,
    cutoff: `Set the cutoff of ${agent} to ${cutoff ?? "unlimited"}`,
    halt: `Halted ${agent} by its budget`,
    release: `Gave ${agent} its earlier budget back`,
  }[change];
}

/** Where a delivery goes. */
export function describeTarget(delivery: Delivery): string {
  switch (delivery.type) {
    case "letter":
      if (isPeer(delivery.folder) || isReported(delivery.folder)) return delivery.folder;
      return `${delivery.folder}/transport/sessions/${delivery.message.session_id}`;
    case "write":
      return delivery.database;
    case "pause":
      return `${delivery.runDir}/${delivery.filenames[0] ?? ""}`;
    case "webhook":
      return delivery.host;
  }
}
