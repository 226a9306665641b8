import { Command } from "cmdk";
import { type ReactNode, useEffect, useState } from "react";
import { useGo } from "@/components/lcars/anchor";
import { Sheet } from "@/components/lcars/sheet";
import { keyOf } from "@/components/list/rows";
import { useSummary } from "@/components/live/provider";
import { useResource } from "@/components/live/use-resource";
import { agentHref, useOpenHref } from "@/components/record/hrefs";
import { counted } from "@/components/record/words";
import { entryOf, titleOf } from "@/lib/catalogue";
import type { Page } from "@/lib/list/query";
import { TABS } from "./tabs";

const PAUSE_MS = 150;
const MOST_RECORDS = 20;

interface Choice {
  key: string;
  kind: string;
  label: string;
  href: string;
}

function useCommands(): Choice[] {
  const views = TABS.flatMap((tab) =>
    tab.views.map(({ label, href }) => ({ key: href, kind: tab.label, label, href })),
  );
  const agents = useSummary("agents").map(({ id }) => {
    const href = agentHref(id);
    return { key: href, kind: "Agent page", label: id, href };
  });
  return [...views, ...agents];
}

function usePaused(text: string): string {
  const [paused, setPaused] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return paused;
}

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const go = useGo();
  const openHref = useOpenHref();
  const [text, setText] = useState("");
  const [picked, setPicked] = useState("");
  const typed = text.trim();
  const search = usePaused(typed);
  const { data, trouble, stale } = useResource<Page>(
    search === "" ? null : `records?limit=${MOST_RECORDS}&q=${encodeURIComponent(search)}`,
    () => false,
  );

  const words = typed.toLowerCase().split(/\s+/);
  const commands = useCommands().filter(({ kind, label }) =>
    words.every((word) => `${kind} ${label}`.toLowerCase().includes(word)),
  );
  const found = typed !== "" && search === typed && !stale ? data : null;
  const records = (found?.items ?? []).map((record) => ({
    key: keyOf(record),
    kind: entryOf(record.kind).noun[0],
    label: titleOf(record),
    href: openHref(record),
  }));
  const choices = [...commands, ...records];
  const shown = found && found.total > records.length ? `, the newest ${records.length} shown` : "";

  return (
    <Sheet title="Search" tone="blue" place="centre" onClose={onClose}>
      <Command
        label="Search everything"
        shouldFilter={false}
        vimBindings={false}
        value={(choices.find(({ key }) => key === picked) ?? choices[0])?.key ?? ""}
        onValueChange={setPicked}
        className="flex h-120 min-h-0 flex-col gap-2"
      >
        <Command.Input
          value={text}
          onValueChange={setText}
          placeholder="A view, an agent, or words in any record"
          className="h-10 flex-none rounded-full bg-well px-4 placeholder:text-muted"
        />
        <Command.List className="min-h-0 flex-1 overflow-y-auto">
          {choices.map(({ key, kind, label, href }) => (
            <Command.Item
              key={key}
              value={key}
              onSelect={() => {
                onClose();
                go(href);
              }}
              className="group mb-1 flex cursor-pointer gap-3 data-[selected=true]:bg-well"
            >
              <span className="caps w-26 flex-none bg-slate px-2 py-1 text-right text-label text-black group-data-[selected=true]:bg-ink">
                {kind}
              </span>
              <span className="my-1 line-clamp-2">{label}</span>
            </Command.Item>
          ))}
        </Command.List>
        <p role="status" className="min-h-5 flex-none text-muted">
          {typed === ""
            ? null
            : found
              ? `${counted(found.total, "record")} found${shown}.`
              : (trouble?.message ?? "Searching…")}
        </p>
      </Command>
    </Sheet>
  );
}
