import { type ReactNode, useMemo } from "react";
import { Notice } from "@/components/ui/notice";
import { drawingOf, linkedPart, MOST_DRAWN } from "@/lib/lineage/layout";
import type { Lineage } from "@/lib/lineage/model";
import { Canvas } from "./canvas";
import { Outline } from "./outline";

/** The drawing, or the outline when it would be too large. */
export function Diagram({ lineage }: { lineage: Lineage }): ReactNode {
  const drawing = useMemo(() => drawingOf(linkedPart(lineage)), [lineage]);

  if (drawing) return <Canvas drawing={drawing} traces={lineage.traces} />;
  return (
    <>
      <Notice title="Too large to draw">
        A drawing holds up to {MOST_DRAWN.nodes} decisions and {MOST_DRAWN.edges} links. Choose a
        decision to see its part.
      </Notice>
      <Outline lineage={lineage} />
    </>
  );
}
