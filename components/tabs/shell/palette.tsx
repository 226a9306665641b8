import { Command } from "cmdk";
import { type ReactNode, useEffect, useState } from "react";
import { useDebounce } from "use-debounce";
import { agentHref, directiveEdits, useOpenHref } from "@/components/records/format/hrefs";
import { recordKeyOf } from "@/components/records/format/record-key";
import { useSummary } from "@/components/records/live/provider";
import { editAddress } from "@/components/ui/address";
import { useNavigate } from "@/components/ui/anchor";
import { useDisplay } from "@/components/ui/display/document";
import { PillLink } from "@/components/ui/pill";
import { Sheet } from "@/components/ui/sheet";
import { ALL } from "@/lib/agents/names";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { Marked } from "@/lib/search/model";
import { FILTERS } from "@/lib/search/syntax";
import { counted } from "@/lib/text/words";
import { MarkedText } from "./search/marked-text";
import { searchHref, useSearch } from "./search/use-search";
import { PLACES } from "./tabs";

const DEBOUNCE_MS = 100;
const MOST_RECORDS = 20;

interface PaletteItem {
  key: string;
  kind: string;
  label: string;
  run: () => void;
  marks?: Marked["marks"];
  snippet?: Marked | null;
}

function useCommands(onCopyLink: () => void): PaletteItem[] {
  const navigate = useNavigate();
  const { wall, highContrast, toggleWall, toggleContrast } = useDisplay();
  const views = PLACES.map(({ tab, part: { label, href } }) => ({
    key: href,
    kind: tab.label,
    label,
    run: () => navigate(href),
  }));
  const agents = useSummary("agents").map(({ id }) => {
    const href = agentHref(id);
    return { key: href, kind: "Agent page", label: id, run: () => navigate(href) };
  });
  const reachable = useSummary("agents").flatMap(({ id, watched }) => (watched ? id : []));
  const directives = [ALL, ...reachable].map((name) => ({
    key: `direct ${name}`,
    kind: "Directive",
    label: `Write to ${name === ALL ? "all agents" : name}`,
    run: () => editAddress(directiveEdits({ to: [name], begunAt: Date.now() })),
  }));
  const options = [
    { label: "Copy a link to this view", run: onCopyLink },
    { label: `Turn the wall display ${wall ? "off" : "on"}`, run: toggleWall },
    { label: `Turn high contrast ${highContrast ? "off" : "on"}`, run: toggleContrast },
  ].map((option) => ({ ...option, key: option.label, kind: "Command" }));
  return [...views, ...options, ...agents, ...directives];
}

interface PaletteProps {
  onCopyLink: () => void;
  onClose: () => void;
}

export function Palette({ onCopyLink, onClose }: PaletteProps): ReactNode {
  const navigate = useNavigate();
  const openHref = useOpenHref();
  const [text, setText] = useState("");
  const [picked, setPicked] = useState("");
  const typed = text.trim();
  const [search] = useDebounce(typed, DEBOUNCE_MS);
  const { data, problem, stale } = useSearch(search, MOST_RECORDS);

  const words = typed.toLowerCase().split(/\s+/);
  const commands = useCommands(onCopyLink).filter(({ kind, label }) =>
    words.every((word) => `${kind} ${label}`.toLowerCase().includes(word)),
  );
  const found = typed !== "" && search === typed && !stale ? data : null;
  const records = (found?.items ?? []).map(({ record, title, snippet }) => ({
    key: recordKeyOf(record),
    kind: kindInfoOf(record.kind).noun[0],
    label: title.text,
    marks: title.marks,
    snippet,
    run: () => navigate(openHref(record)),
  }));
  const items: PaletteItem[] = [...commands, ...records];
  const shown = found && found.total > records.length ? `, the best ${records.length} shown` : "";

  // Enter before there is anything to choose opens the first result, once that has come.
  const [isEnterWaiting, setEnterWaiting] = useState(false);
  const due = isEnterWaiting ? items[0] : undefined;
  useEffect(() => {
    if (!due) return;
    onClose();
    due.run();
  }, [due, onClose]);

  return (
    <Sheet title="Search" tone="blue" place="centre" onClose={onClose}>
      <Command
        label="Search everything"
        shouldFilter={false}
        vimBindings={false}
        value={(items.find(({ key }) => key === picked) ?? items[0])?.key ?? ""}
        onValueChange={setPicked}
        className="flex h-140 min-h-0 flex-col gap-2"
      >
        <Command.Input
          value={text}
          onValueChange={(next) => {
            setText(next);
            setEnterWaiting(false);
          }}
          onKeyDown={({ key, nativeEvent }) => {
            if (key === "Enter" && !nativeEvent.isComposing && items.length === 0)
              setEnterWaiting(true);
          }}
          placeholder="A view, an agent, or words in any record"
          className="h-10 flex-none rounded-full bg-well px-4 placeholder:text-muted"
        />
        <Command.List className="min-h-0 flex-1 overflow-y-auto">
          {items.map(({ key, kind, label, run, marks = [], snippet }) => (
            <Command.Item
              key={key}
              value={key}
              onSelect={() => {
                onClose();
                run();
              }}
              className="group mb-1 flex cursor-pointer gap-3 data-[selected=true]:bg-well"
            >
              <span className="caps w-26 flex-none bg-slate px-2 py-1 text-right text-label text-black group-data-[selected=true]:bg-ink">
                {kind}
              </span>
              <span className="my-1 min-w-0 pr-2">
                <span className="line-clamp-2">
                  <MarkedText text={label} marks={marks} />
                </span>
                {snippet ? (
                  <span className="line-clamp-2 text-muted">
                    <MarkedText {...snippet} />
                  </span>
                ) : null}
              </span>
            </Command.Item>
          ))}
        </Command.List>
        <div className="flex flex-none items-center gap-3 pb-2">
          <p role="status" className="min-h-8 flex-1 content-center text-muted">
            {typed === ""
              ? `Takes "a phrase", and the filters ${FILTERS.map((name) => `${name}:`).join(" ")}`
              : found
                ? [`${counted(found.total, "record")} found${shown}.`, ...found.notes].join(" ")
                : (problem?.message ?? "Searching…")}
          </p>
          {records.length > 0 ? (
            <PillLink
              tone="blue"
              href={searchHref(typed)}
              onClick={onClose}
              onKeyDown={(event) => event.stopPropagation()}
            >
              All results
            </PillLink>
          ) : null}
        </div>
      </Command>
    </Sheet>
  );
}
