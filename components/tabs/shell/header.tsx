import type { ReactNode } from "react";
import { breakerEdits, listHref } from "@/components/records/format/hrefs";
import { useIsMeshPaused, useSeesAllTiers, useSummary } from "@/components/records/live/provider";
import { useAddress } from "@/components/ui/address";
import { useDisplay } from "@/components/ui/display/document";
import { Pill, PillLink } from "@/components/ui/pill";
import { MeshFigures } from "./mesh-figures";
import type { ViewPart, Tab } from "./tabs";
import type { Dialog } from "./use-keys";
import { WallClock } from "./wall-clock";

interface HeaderProps {
  tab: Tab;
  part: ViewPart;
  onOpen: (dialog: Dialog) => void;
}

export function Header({ tab, part, onOpen }: HeaderProps): ReactNode {
  const { wall } = useDisplay();
  return (
    <div className="flex items-center gap-3 pb-2 md:gap-6 md:pb-3">
      <MeshFigures />
      <div className="flex flex-none flex-col gap-1 max-md:min-w-0 max-md:flex-1 md:items-end">
        <h1 className="caps overflow-x-clip text-figure text-ellipsis whitespace-nowrap text-orange lg:text-display wall:text-figure">
          {tab.label}
        </h1>
        {wall ? (
          <p className="caps text-label text-sand">{part.label}</p>
        ) : (
          <p className="text-muted max-lg:hidden">{tab.question}</p>
        )}
      </div>
      {wall ? <WallClock /> : <Controls onOpen={onOpen} />}
    </div>
  );
}

function Controls({ onOpen }: Pick<HeaderProps, "onOpen">): ReactNode {
  const pending = useSummary("pendingApprovals");
  const isMeshPaused = useIsMeshPaused();
  const seesAllTiers = useSeesAllTiers();
  const address = useAddress();
  return (
    <div className="grid flex-none grid-cols-2 gap-1">
      {seesAllTiers ? (
        <>
          <PillLink
            tone={pending > 0 ? "orange" : "slate"}
            href={listHref("approvals")}
            aria-keyshortcuts="i"
          >
            Inbox {pending}
          </PillLink>
          <PillLink tone="warn" href={address.hrefWith(breakerEdits(null))} aria-keyshortcuts="p">
            {isMeshPaused ? "Resume" : "Pause"}
          </PillLink>
        </>
      ) : (
        <PillLink tone="slate" href="/operations/access" className="col-span-2">
          Public view
        </PillLink>
      )}
      <Pill
        tone="sand"
        aria-keyshortcuts="Control+K"
        onClick={() => onOpen("palette")}
        className="md:w-24"
      >
        Search
      </Pill>
      <Pill tone="lilac" aria-keyshortcuts="?" onClick={() => onOpen("options")}>
        Options
      </Pill>
    </div>
  );
}
