import type { ReactNode } from "react";
import { withFilters } from "@/components/records/format/list-params";
import { Flyout, FlyoutClose } from "@/components/ui/flyout";
import { SegmentButton } from "@/components/ui/segment";
import type { RowFormat } from "@/lib/api/row-formats";

export const ROW_CHOICES: [RowFormat, string][] = [
  ["csv", "CSV"],
  ["json", "JSON"],
  ["ndjson", "NDJSON"],
];

type ExportMenuProps = {
  /** What is exported, for those who cannot see which panel this is on. */
  of: string;
  choices: [format: string, label: string][];
  /** A further way to take the content elsewhere, below the downloads. */
  children?: ReactNode;
} & ({ path: string; params?: URLSearchParams } | { onExport: (format: string) => void });

const CHOICE =
  "key caps flex h-8 touch:h-11 min-w-36 items-center justify-end rounded-r-full px-4 text-label";

/** A segment of a panel's bar that offers downloads: from a path of the API, or by a callback. */
export function ExportMenu(props: ExportMenuProps): ReactNode {
  return (
    <Flyout
      label={`Export ${props.of}`}
      trigger={
        <SegmentButton className="max-sm:px-2">
          <span className="max-sm:sr-only">Export</span>
          <svg aria-hidden viewBox="0 0 12 14" className="h-3.5 fill-current sm:hidden">
            <path d="M4.5 0h3v5H11l-5 5.5L1 5h3.5zM0 12h12v2H0z" />
          </svg>
        </SegmentButton>
      }
    >
      <div data-tone="lilac" className="flex flex-col gap-1">
        {props.choices.map(([format, label]) => (
          <FlyoutClose key={format} asChild className={CHOICE}>
            {"path" in props ? (
              <a download href={`/api/v1/${props.path}?${withFilters(props.params, { format })}`}>
                {label}
              </a>
            ) : (
              <button type="button" onClick={() => props.onExport(format)}>
                {label}
              </button>
            )}
          </FlyoutClose>
        ))}
        {props.children}
      </div>
    </Flyout>
  );
}
