import type { ReactNode } from "react";
import { useAddress } from "@/components/ui/address";
import { SegmentLink } from "@/components/ui/segment";

/** Whether the address asks for a panel as a table, and the segment that changes that. */
export function useTableToggle(title: string): [asTable: boolean, toggle: ReactNode] {
  const { params, hrefWith } = useAddress();
  const name = title.toLowerCase().replaceAll(" ", "-");
  const tables = params.getAll("table");
  const asTable = tables.includes(name);
  const table = asTable ? tables.filter((each) => each !== name) : [...tables, name];
  return [
    asTable,
    <SegmentLink key="table" current={asTable} href={hrefWith({ table })}>
      Table
    </SegmentLink>,
  ];
}
