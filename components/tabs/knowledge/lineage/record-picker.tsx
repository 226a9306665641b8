import { type ReactElement, type ReactNode, useState } from "react";
import { AgentName } from "@/components/records/format/tags";
import { SearchBox } from "@/components/records/list/search-box";
import { usePage } from "@/components/records/live/use-resource";
import { Flyout, FlyoutClose } from "@/components/ui/flyout";
import { plainWords } from "@/lib/lineage/words";
import { kindInfoOf, titleOf } from "@/lib/model/catalogue";
import type { MeshRecord, RecordOf } from "@/lib/model/record";
import { formatNumber } from "@/lib/text/words";

const SHOWN = 30;

type Pickable = "decisions" | "messages";

interface ChoicesProps<K extends Pickable> {
  kind: K;
  label: string;
  /** Filters that narrow the choice. */
  within?: Record<string, string>;
  /** Ids that cannot be picked. */
  except?: string[];
  onPick: (record: RecordOf<K>) => void;
}

export function RecordPicker<K extends Pickable>({
  trigger,
  ...props
}: ChoicesProps<K> & { trigger: ReactElement }): ReactNode {
  return (
    <Flyout label={props.label} trigger={trigger}>
      <Choices {...props} />
    </Flyout>
  );
}

function Choices<K extends Pickable>({
  kind,
  label,
  within,
  except = [],
  onPick,
}: ChoicesProps<K>): ReactNode {
  const [search, setSearch] = useState("");

  const sort = kind === "decisions" ? "key" : "-at";
  const { data, problem } = usePage(kind, { ...within, sort, limit: String(SHOWN), q: search });
  const inTitle = (record: MeshRecord): number =>
    Number(plainWords(titleOf(record)).join(" ").includes(plainWords(search).join(" ")));
  const found = data?.items
    .filter(({ id }) => !except.includes(id))
    .sort((a, b) => inTitle(b) - inTitle(a));
  return (
    <div className="flex w-80 max-w-full flex-col gap-2">
      <div className="flex">
        <SearchBox label={label} value={search} onSearch={setSearch} />
      </div>
      <div data-rows className="flex h-64 flex-col overflow-y-auto">
        {found?.map((record) => (
          <FlyoutClose
            key={record.id}
            data-row
            onClick={() => onPick(record)}
            className="cursor-pointer px-2 py-1 text-left hover:bg-well focus-visible:bg-well"
          >
            {titleOf(record)}
            <span className="caps block font-normal tracking-wider">
              {record.agent ? <AgentName name={record.agent} /> : null}
            </span>
          </FlyoutClose>
        ))}
        <p role="status" className="px-2 text-muted">
          {problem?.message ??
            (found?.length === 0 ? `No ${kindInfoOf(kind).noun[0]} matches.` : null)}
          {data?.nextCursor
            ? `The first ${SHOWN} of ${formatNumber(data.total)}. Type to narrow them.`
            : null}
        </p>
      </div>
    </div>
  );
}
