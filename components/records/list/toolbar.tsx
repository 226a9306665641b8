import type { ReactNode } from "react";
import type { Edits } from "@/components/ui/address";
import { Flyout, FlyoutClose } from "@/components/ui/flyout";
import { SegmentButton } from "@/components/ui/segment";
import type { ListName } from "@/lib/list/name";
import { defaultSort, sortChoices, sortInWords } from "./choices";
import { FilterMenu } from "./filter-menu";
import { SearchBox } from "./search-box";

interface ToolbarProps {
  list: ListName;
  title: string;
  params: URLSearchParams;
  onEdit: (edits: Edits, how?: "push" | "replace") => void;
}

export function Toolbar({ list, title, params, onEdit }: ToolbarProps): ReactNode {
  const search = params.get("q") ?? "";
  const sort = params.get("sort") ?? defaultSort(list);
  return (
    <div className="flex flex-none gap-1 wall:hidden">
      <SearchBox
        label={`Search ${title}`}
        value={search}
        // Only a search's first edit adds to the history, so that Back undoes the whole search.
        onSearch={(text) => onEdit({ q: text || null }, search === "" ? "push" : "replace")}
      />
      <Flyout label={`Filter ${title}`} trigger={<SegmentButton>Filter</SegmentButton>}>
        <FilterMenu list={list} params={params} onEdit={onEdit} />
      </Flyout>
      <Flyout
        label={`Sort ${title}`}
        trigger={
          <SegmentButton title={sortInWords(list, sort)} className="rounded-r-full pr-4">
            Sort
          </SegmentButton>
        }
      >
        <div className="flex flex-col gap-1">
          {sortChoices(list).map((choice) => (
            <FlyoutClose
              key={choice}
              aria-pressed={choice === sort}
              data-tone={choice === sort ? "ink" : "lilac"}
              onClick={() => onEdit({ sort: choice })}
              className="key caps h-7 rounded-r-full px-4 text-right text-label"
            >
              {sortInWords(list, choice)}
            </FlyoutClose>
          ))}
        </div>
      </Flyout>
    </div>
  );
}
