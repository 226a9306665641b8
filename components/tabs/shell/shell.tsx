"use client";

import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { BreakerControl } from "@/components/records/controls/breaker/breaker";
import { DirectiveControl } from "@/components/records/controls/directive";
import { useAlertNotifications } from "@/components/records/controls/notifications";
import { Drawer } from "@/components/records/drawer/drawer";
import { useSummary } from "@/components/records/live/provider";
import { WelfareNote } from "@/components/records/psychometrics/welfare";
import { useVisitRecorder } from "@/components/tabs/pulse/history/last-visit";
import { useSamePageHistory, useSkipRepeatedEntries } from "@/components/ui/address";
import { useDisplay } from "@/components/ui/display/document";
import { Frame } from "@/components/ui/frame";
import { Rail } from "@/components/ui/rail";
import { SegmentButton } from "@/components/ui/segment";
import { useFocusRecovery } from "@/components/ui/use-focus-recovery";
import { useWindowEvent } from "@/components/ui/use-window-event";
import { Header } from "./header";
import { LinkSheet } from "./link-sheet";
import { OptionsSheet } from "./options-sheet";
import { Palette } from "./palette";
import { PartSwitch } from "./part-switch";
import { StatusBar } from "./status-bar";
import { homeOf, placeOf, TABS } from "./tabs";
import { type Dialog, useKeys } from "./use-keys";
import { useScrollRestoration } from "./use-scroll-restoration";
import { ViewBar } from "./view-bar";

/** The frame, navigation and dialogs around every page. */
export function Shell({ children }: { children: ReactNode }): ReactNode {
  const place = placeOf(usePathname());
  const { tab, part } = place;
  const counts = useSummary("counts");
  const { version } = useSummary("mesh");
  const critical = useSummary("attention").filter((item) => item.severity === "critical").length;
  const pending = useSummary("pendingApprovals");
  const { wall } = useDisplay();
  const [dialog, setDialog] = useState<Dialog | null>(null);
  const close = (): void => setDialog(null);
  const copyLink = (): void => setDialog("link");
  useKeys(setDialog);
  useFocusRecovery();
  useSamePageHistory();
  useSkipRepeatedEntries();
  useScrollRestoration();
  useAlertNotifications();
  useVisitRecorder();
  // These dialogs are not in the address, so Back would otherwise change the view behind them.
  useWindowEvent("popstate", close);

  const blocks = TABS.map((each, index) => ({
    label: each.label,
    href: homeOf(each, counts),
    tone: each.tone,
    shortcut: String(index + 1),
    current: each === tab,
    badge: each.label === "Operations" && pending > 0 ? pending : null,
  }));
  const plainBar = <span data-trim data-tone="orange" className="flex-1 rounded-r-full bg-tone" />;

  return (
    <>
      <title>{`${pending > 0 ? `(${pending}) ` : ""}${tab.label}: ${part.label} · Compositor`}</title>
      <a
        href="#main"
        data-tone="ink"
        className="key caps fixed top-0 left-0 z-50 px-4 py-2 text-label not-focus:-translate-y-[200%]"
      >
        Skip to content
      </a>
      <Frame
        alert={critical > 0}
        name="Compositor"
        foot={`Version ${version}`}
        header={<Header tab={tab} part={part} onOpen={setDialog} />}
        upperBar={<StatusBar critical={critical} onCopyLink={copyLink} />}
        lowerBar={wall ? plainBar : <ViewBar place={place} />}
        aboveBody={<PartSwitch place={place} />}
        rail={wall ? null : <Rail label="Tabs" blocks={blocks} />}
      >
        {children}
      </Frame>
      <Drawer
        controls={
          <SegmentButton
            tone="peach"
            aria-label="Copy link"
            aria-keyshortcuts="c"
            onClick={copyLink}
          >
            <span className="-mr-1 max-sm:hidden">Copy</span> link
          </SegmentButton>
        }
      />
      <BreakerControl />
      <DirectiveControl />
      <WelfareNote />
      {dialog === "palette" ? <Palette onCopyLink={copyLink} onClose={close} /> : null}
      {dialog === "options" ? <OptionsSheet onCopyLink={copyLink} onClose={close} /> : null}
      {dialog === "link" ? <LinkSheet onClose={close} /> : null}
    </>
  );
}
