import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { NotLoaded } from "@/components/records/live/not-loaded";
import type { Edits } from "@/components/ui/address";
import type { ListName } from "@/lib/list/name";
import type { Value } from "@/lib/list/query";
import { formatNumber, labelOf, valueInWords } from "@/lib/text/words";
import { filterColumns } from "./choices";
import { useBreakdown } from "./use-breakdown";

interface FilterMenuProps {
  list: ListName;
  /** The list's whole query. */
  params: URLSearchParams;
  onEdit: (edits: Edits) => void;
}

export function FilterMenu(props: FilterMenuProps): ReactNode {
  const columns = filterColumns(props.list);
  const [column, setColumn] = useState(columns[0] ?? "agent");
  return (
    <div className="flex w-88 max-w-full gap-3">
      <div className="flex w-29 flex-none flex-col gap-1">
        {columns.map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === column}
            data-tone={name === column ? "ink" : "lilac"}
            onClick={() => setColumn(name)}
            className="key caps min-h-7 touch:min-h-11 px-2 text-right text-label"
          >
            {labelOf(name)}
          </button>
        ))}
      </div>
      <div className="relative min-h-56 min-w-0 flex-1">
        <Values key={column} column={column} {...props} />
      </div>
    </div>
  );
}

function Values({ list, column, params, onEdit }: FilterMenuProps & { column: string }): ReactNode {
  const missing = `${column}.missing`;
  const others = new URLSearchParams(params);
  for (const name of [column, missing, "sort"]) others.delete(name);
  const { data, problem } = useBreakdown(list, column, others);
  if (problem || !data) return <NotLoaded problem={problem} title="No values" />;
  if (data.items.length === 0) return <p className="text-muted">No record has a value here.</p>;

  const chosen = params.getAll(column);
  const isOn = (value: Value | null): boolean =>
    value === null ? params.get(missing) === "true" : chosen.includes(String(value));

  function toggle(value: Value | null): void {
    if (value === null) {
      onEdit({ [column]: null, [missing]: isOn(null) ? null : "true" });
      return;
    }
    const rest = chosen.filter((each) => each !== String(value));
    onEdit({ [missing]: null, [column]: isOn(value) ? rest : [...rest, String(value)] });
  }

  return (
    <div role="group" aria-label={labelOf(column)} className="absolute inset-0 overflow-y-auto">
      {data.items.map(({ value, count }) => (
        <button
          key={JSON.stringify(value)}
          type="button"
          role="checkbox"
          aria-checked={isOn(value)}
          onClick={() => toggle(value)}
          className="flex w-full cursor-pointer gap-2 touch:py-3 p-1 text-left hover:bg-well"
        >
          <span
            className={clsx(
              "mt-1 h-3 w-5 flex-none rounded-full border-2 border-tone",
              isOn(value) && "bg-tone",
            )}
          />
          <span className="min-w-0 flex-1">{valueInWords(value)}</span>
          <span className="whitespace-nowrap text-muted tabular-nums">{formatNumber(count)}</span>
        </button>
      ))}
    </div>
  );
}
