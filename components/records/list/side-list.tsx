import type { ReactNode } from "react";
import { RecordList, type RecordListProps } from "./record-list";

/** A list without controls, which takes the height that the panels above it leave. */
export function SideList(props: Omit<RecordListProps, "plain" | "className">): ReactNode {
  return (
    <RecordList {...props} plain className="[--list-height:35dvh] lg:flex-[1_0_--spacing(28)]" />
  );
}
