import type { ReactNode } from "react";
import { Failure, Loading } from "@/components/ui/notice";
import { Panel, type PanelProps } from "@/components/ui/panel";
import type { Trouble } from "./api";

interface UnreadProps {
  trouble: Trouble | null;
  /** The answer, where this stands beside it. With one, only trouble is shown. */
  answer?: unknown;
  title?: string;
}

/** Stands in for an answer that has not come, and says why if it will not. */
export function Unread({ trouble, answer, title = "Not read" }: UnreadProps): ReactNode {
  if (trouble) return <Failure title={title}>{trouble.message}</Failure>;
  return answer ? null : <Loading />;
}

export function UnreadPanel({
  trouble,
  ...panel
}: Omit<PanelProps, "children"> & Pick<UnreadProps, "trouble">): ReactNode {
  return (
    <Panel {...panel}>
      <Unread trouble={trouble} />
    </Panel>
  );
}
