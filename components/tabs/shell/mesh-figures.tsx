import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import type { Tone } from "@/components/ui/tone";
import { formatNumber } from "@/lib/text/words";

interface HeaderFigureProps {
  label: [one: string, many: string];
  value: number | null;
  href: string;
  tone: Tone;
}

function HeaderFigure({ label: [one, many], value, href, tone }: HeaderFigureProps): ReactNode {
  const label = value === 1 ? one : many;
  return (
    <Anchor
      href={href}
      data-tone={tone}
      className="caps whitespace-nowrap hover:text-ink text-tone"
    >
      <span className="block text-figure tabular-nums">
        {value === null ? "–" : formatNumber(value)}
      </span>
      <span className="mt-1 block text-label">{value === null ? `${label}: no data` : label}</span>
    </Anchor>
  );
}

/** The header's figures for the whole mesh. Figures that do not fit are hidden. */
export function MeshFigures(): ReactNode {
  const attention = useSummary("attention");
  const agents = useSummary("agents");
  const { messages = 0, flags = 0, problems = 0 } = useSummary("counts");
  const debt = useSummary("debt");
  const seesAllTiers = useSeesAllTiers();
  const worst = attention[0]?.severity;
  // Private items are withheld from the public, so their 0 must not look like "all is well".
  const calm = seesAllTiers ? "good" : "slate";
  return (
    <div className="flex h-16 min-w-0 flex-1 flex-wrap gap-x-6 overflow-clip max-md:hidden lg:gap-x-8">
      <HeaderFigure
        label={["Needs attention", "Need attention"]}
        value={attention.length}
        href="/"
        tone={worst === "critical" ? "bad" : worst === "warning" ? "warn" : calm}
      />
      <HeaderFigure
        label={["Agent nominal", "Agents nominal"]}
        value={agents.filter(({ status, retired }) => status === "nominal" && !retired).length}
        href={listHref("agents", "status=nominal&retired=false")}
        tone="blue"
      />
      <HeaderFigure
        label={["Message", "Messages"]}
        value={messages}
        href={listHref("messages")}
        tone="orange"
      />
      <HeaderFigure
        label={["Open flag", "Open flags"]}
        value={flags > 0 ? debt.open : null}
        href={listHref("flags", "resolved=false")}
        tone="rose"
      />
      <HeaderFigure
        label={["Read problem", "Read problems"]}
        value={seesAllTiers || problems > 0 ? problems : null}
        href={listHref("problems")}
        tone={problems > 0 ? "warn" : "slate"}
      />
    </div>
  );
}
