import type { ReactNode } from "react";
import { Failure, Loading } from "@/components/ui/notice";
import { Panel, type PanelProps } from "@/components/ui/panel";
import type { RequestProblem } from "./api";

interface NotLoadedProps {
  problem: RequestProblem | null;
  /** The answer, if there already is one. Then only a problem is shown, and no loading notice. */
  answer?: unknown;
  title?: string;
}

/** Shows that an answer is loading, or why it could not be loaded. */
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
