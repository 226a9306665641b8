import type { ReactNode } from "react";
import { runHref, useOpenHref } from "@/components/records/format/hrefs";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useCaller } from "@/components/records/live/provider";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import { Anchor } from "@/components/ui/anchor";
import { hasRole } from "@/lib/api/access";
import { counted, formatNumber } from "@/lib/text/words";

const LISTED = 5;

interface MatchesProps {
  label: string;
  links: { href: string; text: string }[];
  children: ReactNode;
}

function Matches({ label, links, children }: MatchesProps): ReactNode {
  return (
    <section aria-label={label} className="flex flex-col gap-1">
      <p aria-live="polite">{children}</p>
      <ul className="text-muted">
        {links.slice(0, LISTED).map(({ href, text }) => (
          <li key={href}>
            <Anchor href={href} className="block truncate py-0.5 hover:underline touch:py-3">
              {text}
            </Anchor>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function CallsPreview({ query }: { query: Record<string, string> }): ReactNode {
  const allowed = hasRole(useCaller(), "researcher");
  const { data, problem } = useResource("GET rules/preview", allowed ? { query } : null);
  if (!allowed) return null;
  if (!data) return <NotLoaded problem={problem} />;
  if (data.examined === 0)
    return <p className="text-muted">No transcript has a tool call to try it on.</p>;
  const links = data.items.map(({ runId, callId, agent, target }) => ({
    href: runHref(runId, callId),
    text: `${agent ?? "unknown"}: ${target}`,
  }));
  return (
    <Matches label="Past calls" links={links}>
      It would have caught {formatNumber(data.total)} of the last{" "}
      {counted(data.examined, "tool call")}.
    </Matches>
  );
}

export function RequestsPreview({ query }: { query: Record<string, string> }): ReactNode {
  const openHref = useOpenHref();
  const { data, problem } = useResource(
    "GET rules/preview-requests",
    { query },
    changesKind("approvals", "rules"),
  );
  if (!data) return <NotLoaded problem={problem} />;
  const { total, examined, pending, exempt, items } = data;
  const links = items.map((request) => ({
    href: openHref(request),
    text: `${request.agent ?? "unknown"}: ${request.subject}`,
  }));
  return (
    <Matches label="Past requests" links={links}>
      It would have matched {formatNumber(total)} of the last {counted(examined, "request")}
      {exempt > 0 ? `, and left ${formatNumber(exempt)} of those to a person` : ""}.{" "}
      {pending > 0 ? (
        <span className="text-warn">
          It applies at once to {counted(pending, "request")} waiting now.
        </span>
      ) : null}
    </Matches>
  );
}
