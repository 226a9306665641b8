import { type ReactNode, useMemo } from "react";
import { Notice } from "@/components/lcars/notice";
import { drawingOf, MOST_DRAWN } from "@/lib/lineage/layout";
import type { Lineage } from "@/lib/lineage/model";
import { Canvas } from "./canvas";
import { Outline } from "./outline";

/** The drawing, without decisions that have no link, or the outline when it would be too large. */
export function Diagram({ lineage }: { lineage: Lineage }): ReactNode {
  const drawing = useMemo(() => {
    const { nodes, edges, traces } = lineage;
    const ends = edges.flatMap(({ childId, parentId }) => [childId, parentId]);
    const drawn = new Set([...ends, ...traces.map(({ id }) => id)]);
    return drawingOf({ nodes: nodes.filter(({ id }) => drawn.has(id)), edges });
  }, [lineage]);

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
