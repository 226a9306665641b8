import type { ReactNode } from "react";
import { Failure, Loading } from "@/components/ui/notice";
import { Panel, type PanelProps } from "@/components/ui/panel";
import type { RequestProblem } from "./api";

interface NotLoadedProps {
  problem: RequestProblem | null;
  /** The answer, where this stands beside it. With one, only trouble is shown. */
  answer?: unknown;
  title?: string;
}

/** Stands in for an answer that has not come, and says why if it will not. */
export function NotLoaded({ problem, answer, title = "Not read" }: NotLoadedProps): ReactNode {
  if (problem) return <Failure title={title}>{problem.message}</Failure>;
  return answer ? null : <Loading />;
}

export function NotLoadedPanel({
  problem,
  ...panel
}: Omit<PanelProps, "children"> & Pick<NotLoadedProps, "problem">): ReactNode {
  return (
    <Panel {...panel}>
      <NotLoaded problem={problem} />
    </Panel>
  );
}
