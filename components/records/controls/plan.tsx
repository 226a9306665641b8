import type { ReactNode } from "react";
import { type Resource, useResource } from "@/components/records/live/use-resource";
import { Notice } from "@/components/ui/notice";
import { isPeer, isReported } from "@/lib/agents/place";
import type { Plan } from "@/lib/api/commands";
import type { Approval } from "@/lib/model/kinds/approvals";
import type { Round } from "@/lib/model/kinds/rounds";
import type { Verdict } from "@/lib/model/verdict";
import { someOf } from "@/lib/text/words";

/** A placeholder for the operator's text, so that typing does not fetch the plan again. */
const REASON_PLACEHOLDER = "(your words)";
const CHANGES_FIRST_APPROVALS = ["approval.first-given", "key.revoked", "person.signed-out"];

/** What a verdict would write, and which gates it would release. */
export function usePlan(
  { kind, id, session }: Approval | Round,
  verdict: Verdict,
  isConditional: boolean,
): Resource<Plan> {
  return useResource(
    `GET ${kind}/{id}/plan`,
    {
      id,
      query: {
        verdict,
        reason: REASON_PLACEHOLDER,
        ...(isConditional && { conditions: "(your conditions)" }),
      },
    },
    ({ before, after }) =>
      [before, after].some(
        (record) => record && "session" in record && record.session === session,
      ) ||
      after?.kind === "rules" ||
      (after?.kind === "audit" && CHANGES_FIRST_APPROVALS.includes(after.action ?? "")),
  );
}

/** Says that a rule requires two operators, and shows what the first of them approved. */
export function TwoOperators({ plan: { twoOperators } }: { plan: Plan }): ReactNode {
  if (!twoOperators) return null;
  const { rule, firstBy, conditions, input } = twoOperators;
  const progress =
    firstBy === null
      ? "The agent is told only after the second."
      : `${firstBy} has approved it, and a different operator must too. An approval on other terms starts the count again.`;
  return (
    <Notice
      role="status"
      title={firstBy === null ? "Two operators must approve" : "1 of 2 approvals"}
      tone="blue"
    >
      <p>
        {rule}. {progress}
      </p>
      {conditions.length > 0 ? <p className="text-ink">Only if: {conditions.join("; ")}</p> : null}
      {input ? (
        <p className="font-mono wrap-anywhere text-ink">Edited to: {JSON.stringify(input)}</p>
      ) : null}
    </Notice>
  );
}

interface GateWarningProps {
  plan: Plan;
  verdict: Verdict;
  /** The gate that the request itself waits at. */
  gateId: string | null;
}

/**
 * Warns of the gates that a verdict would release. A script agent releases a gate on any message
 * from the awaited party, whatever the message says.
 */
export function GateWarning({ plan, verdict, gateId }: GateWarningProps): ReactNode {
  const others = plan.releases.filter(({ id }) => id !== gateId);
  const own = verdict !== "approve" && others.length < plan.releases.length;
  if (!own && others.length === 0) return null;
  return (
    <Notice role="alert" title="This releases a gate" tone="warn">
      {own ? (
        <p>
          Under the sync script, the agent stops waiting at any message from you, whatever it says.
          To keep it waiting, defer.
        </p>
      ) : null}
      {others.length > 0 ? (
        <p>
          {gateId === null ? "It releases" : "It also releases"}{" "}
          {someOf(others.map(({ key }) => key))}, which {others.length === 1 ? "waits" : "wait"} in
          this session for another request.
        </p>
      ) : null}
    </Notice>
  );
}

/** Why a message cannot be delivered, or may be read late. */
export function PlanWarnings({
  plan: { obstacle, warnings },
}: {
  plan: Pick<Plan, "obstacle" | "warnings">;
}): ReactNode {
  const texts = obstacle ? [obstacle] : warnings;
  if (texts.length === 0) return null;
  return (
    <Notice title={obstacle ? "It cannot be delivered" : "It may not be read at once"} tone="warn">
      {texts.map((text) => (
        <p key={text}>{text}</p>
      ))}
    </Notice>
  );
}

function writesInWords({ letters }: Plan): string {
  const [first] = letters;
  if (!first) return "Writes nothing to the agent, which goes on waiting";
  // Each agent's file has a number of its own, so only a single file is named.
  const file = letters.length === 1 ? first.file.split("/").at(-1) : "a file each";
  const action = first.wakeFile === null ? "Makes a signed answer" : `Writes ${file ?? ""}`;
  const agents = letters.map(({ agent }) => agent).join(", ");
  return `${action} for ${agents}: see exactly what and where`;
}

/** Shows exactly what a verdict would write, with the operator's `reason` in its place. */
export function PlannedWrites({ plan, reason }: { plan: Plan; reason: string }): ReactNode {
  if (plan.obstacle) return null;
  const asWritten = (message: unknown): string =>
    JSON.stringify(
      message,
      (name, value: unknown) =>
        value === REASON_PLACEHOLDER && name !== "subject" ? reason.trim() || null : value,
      2,
    );
  return (
    <details>
      <summary className="cursor-pointer text-muted hover:text-ink">{writesInWords(plan)}</summary>
      {plan.letters.map(({ file, message, database, wakeFile }) => (
        <ol key={file} className="mt-2 list-decimal space-y-2 pl-5 text-muted">
          <li>
            {isReported(file) ? (
              "Keeps this for the agent to fetch"
            ) : (
              <>
                {isPeer(file) ? "Posts this to" : "Creates"}{" "}
                <span className="text-ink">{file}</span>
              </>
            )}
            , with its signature added:
            <pre className="mt-1 rounded-2xl bg-well p-3 whitespace-pre-wrap text-ink">
              {asWritten(message)}
            </pre>
          </li>
          {wakeFile === null ? null : (
            <>
              <li>
                {database ? (
                  <>
                    Adds its row, unprocessed, to <span className="text-ink">{database}</span>
                  </>
                ) : (
                  "Adds no row: this agent keeps no database here"
                )}
              </li>
              <li>
                Touches <span className="text-ink">{wakeFile}</span>, if the agent may remove it
              </li>
            </>
          )}
        </ol>
      ))}
    </details>
  );
}
