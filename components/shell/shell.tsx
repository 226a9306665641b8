"use client";

import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { BREAKER, Breaker } from "@/components/control/breaker";
import { useAlertNotifications } from "@/components/control/notifications";
import { useAddress } from "@/components/lcars/address";
import { Frame } from "@/components/lcars/frame";
import { Pill, PillLink } from "@/components/lcars/pill";
import { Rail } from "@/components/lcars/rail";
import { useCaller, useSummary } from "@/components/live/provider";
import { WelfareNote } from "@/components/psychometrics/welfare";
import { Drawer } from "@/components/record/drawer";
import { listHref } from "@/components/record/hrefs";
import { KeysHelp } from "./keys-help";
import { Palette } from "./palette";
import { StatusBar } from "./status-bar";
import { placeOf, TABS } from "./tabs";
import { type Dialog, useKeys } from "./use-keys";
import { ViewBar } from "./view-bar";
import { Vitals } from "./vitals";

/** All that stands around every page. */
export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { tab, view } = placeOf(usePathname());
  const { version } = useSummary("mesh");
  const critical = useSummary("attention").filter((item) => item.severity === "critical").length;
  const [dialog, setDialog] = useState<Dialog | null>(null);
  const pending = useSummary("pendingApprovals");
  const pauses = useSummary("pauses");
  const seesAll = useCaller().audience === "full";
  const address = useAddress();
  useKeys(setDialog);
  useAlertNotifications();

  const blocks = TABS.map((each, index) => ({
    label: each.label,
    href: each.views[0].href,
    tone: each.tone,
    shortcut: String(index + 1),
    current: each === tab,
    badge: each.label === "Operations" && pending > 0 ? pending : null,
  }));

  const header = (
    <div className="flex items-center gap-6 pb-2 md:pb-3">
      <Vitals />
      <div className="flex flex-none flex-col gap-1 max-md:flex-1 md:items-end">
        <h1 className="caps text-figure whitespace-nowrap text-orange md:text-display">
          {tab.label}
        </h1>
        <p className="text-muted max-md:hidden">{tab.question}</p>
      </div>
      <div className="grid flex-none grid-cols-2 gap-1">
        {seesAll ? (
          <>
            <PillLink
              tone={pending > 0 ? "orange" : "slate"}
              href={listHref("approvals")}
              aria-keyshortcuts="i"
            >
              Inbox {pending}
            </PillLink>
            <PillLink
              tone="warn"
              href={address.hrefWith({ [BREAKER]: "mesh" })}
              aria-keyshortcuts="p"
            >
              {pauses.some(({ agent }) => agent === null) ? "Resume" : "Pause"}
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
          onClick={() => setDialog("palette")}
          className="max-md:col-span-2 md:w-24"
        >
          Search
        </Pill>
        <Pill tone="lilac" onClick={() => setDialog("keys")} className="max-md:hidden">
          Keys
        </Pill>
      </div>
    </div>
  );

  return (
    <>
      <title>{`${pending > 0 ? `(${pending}) ` : ""}${tab.label}: ${view.label} · Compositor`}</title>
      <a
        href="#main"
        data-tone="ink"
        className="key caps fixed top-0 left-0 z-50 px-4 py-2 text-label not-focus:-translate-y-full"
      >
        Skip to content
      </a>
      <Frame
        alert={critical > 0}
        name="Compositor"
        foot={`Version ${version}`}
        header={header}
        upperBar={<StatusBar critical={critical} />}
        lowerBar={<ViewBar tab={tab} current={view} />}
        rail={<Rail label="Tabs" blocks={blocks} />}
      >
        {children}
      </Frame>
      <Drawer />
      <Breaker />
      <WelfareNote />
      {dialog === "palette" ? <Palette onClose={() => setDialog(null)} /> : null}
      {dialog === "keys" ? <KeysHelp onClose={() => setDialog(null)} /> : null}
    </>
  );
}
