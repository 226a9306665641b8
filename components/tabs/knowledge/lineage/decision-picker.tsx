import { type ReactElement, type ReactNode, useState } from "react";
import { AgentName } from "@/components/records/format/tags";
import { SearchBox } from "@/components/records/list/search-box";
import { usePage } from "@/components/records/live/use-resource";
import { Flyout, FlyoutClose } from "@/components/ui/flyout";
import type { Decision } from "@/lib/model/kinds/decisions";

const SHOWN = 30;

interface DecisionPickerProps {
  label: string;
  trigger: ReactElement;
  /** Ids that cannot be picked. */
  except?: string[];
  onPick: (decision: Decision) => void;
}

export function DecisionPicker({ trigger, ...props }: DecisionPickerProps): ReactNode {
  return (
    <Flyout label={props.label} trigger={trigger}>
      <Choices {...props} />
    </Flyout>
  );
}

function Choices({ label, except = [], onPick }: Omit<DecisionPickerProps, "trigger">): ReactNode {
  const [search, setSearch] = useState("");

  const { data, problem } = usePage("decisions", { sort: "key", limit: String(SHOWN), q: search });
  const inKey = ({ key }: Decision): number =>
    Number(key.includes(search.toLowerCase().replaceAll(" ", "-")));
  const found = data?.items
    .filter(({ id }) => !except.includes(id))
    .sort((a, b) => inKey(b) - inKey(a));
  return (
    <div className="flex w-80 max-w-full flex-col gap-2">
      <div className="flex">
        <SearchBox label={label} value={search} onSearch={setSearch} />
      </div>
      <div data-rows className="flex h-64 flex-col overflow-y-auto">
        {found?.map((decision) => (
          <FlyoutClose
            key={decision.id}
            data-row
            onClick={() => onPick(decision)}
            className="cursor-pointer px-2 py-1 text-left hover:bg-well focus-visible:bg-well"
          >
            {decision.key}
            <span className="caps block font-normal tracking-wider">
              {decision.agent ? <AgentName name={decision.agent} /> : null}
            </span>
          </FlyoutClose>
        ))}
        <p role="status" className="px-2 text-muted">
          {problem?.message ?? (found?.length === 0 ? "No decision matches." : null)}
          {data?.nextCursor ? `The first ${SHOWN} of ${data.total}. Type to narrow them.` : null}
        </p>
      </div>
    </div>
  );
}
