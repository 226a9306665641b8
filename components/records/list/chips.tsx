import type { ReactNode } from "react";
import { fullTime, isMoment } from "@/components/records/format/time-words";
import { useLive } from "@/components/records/live/provider";
import type { Edits } from "@/components/ui/address";
import { singleClick } from "@/components/ui/single-click";
import { labelOf, valueInWords } from "@/lib/text/words";

const MOMENTS = new Map([
  ["asOf", "As of"],
  ["since", "Since"],
  ["before", "Before"],
  ["openAt", "Open on"],
  ["doneSince", "Done since"],
]);

function filterInWords(name: string, value: string, zone: string): string {
  if (MOMENTS.has(name) && !Number.isNaN(Date.parse(value)))
    return `${MOMENTS.get(name) ?? ""} ${fullTime(value, zone)}`;
  const [column = "", test] = name.split(".");
  const label = labelOf(column);
  const timed = isMoment(value);
  const shown = timed ? fullTime(value, zone) : value;
  if (test === "missing") return `${label}: ${value === "true" ? "none" : "any"}`;
  if (test === "from") return `${label} from ${shown}`;
  if (test === "below") return `${label} ${timed ? "before" : "below"} ${shown}`;
  return `${label}: ${/^(true|false)$/.test(value) ? valueInWords(value === "true") : shown}`;
}

interface ChipsProps {
  params: URLSearchParams;
  onEdit: (edits: Edits) => void;
}

/** The filters in force. Pressing one removes it. */
export function Chips({ params, onEdit }: ChipsProps): ReactNode {
  const zone = useLive((state) => state.zone);
  const filters = [...params].filter(([name]) => name !== "q" && name !== "sort");
  if (filters.length === 0) return null;
  return (
    <div className="flex flex-none flex-wrap gap-1">
      {filters.map(([name, value], index) => {
        const words = filterInWords(name, value, zone);
        return (
          <button
            key={index}
            type="button"
            data-tone="sand"
            aria-label={`Remove filter ${words}`}
            onClick={singleClick(() =>
              onEdit({ [name]: params.getAll(name).filter((each) => each !== value) }),
            )}
            className="key flex min-h-6 touch:min-h-11 items-center gap-2 rounded-xl px-3 text-left font-medium"
          >
            {words} <span aria-hidden>×</span>
          </button>
        );
      })}
    </div>
  );
}
