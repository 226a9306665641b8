import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { type RefObject, useEffect, useEffectEvent, useState } from "react";
import type { Point } from "@/lib/lineage/layers";

export interface PanZoom {
  scaleBy: (factor: number) => void;
  fit: () => void;
  centreOn: (point: Point) => void;
}

/** If fitting a drawing takes a smaller scale than this, it opens at the scale `LEGIBLE` instead. */
const SMALLEST_WHOLE = 0.6;
const LEGIBLE = 0.8;
const LARGEST_FIT = 1.6;

/**
 * Lets `content` be panned and zoomed within `frame`. The view resets when `subject` or the frame's
 * width changes. A drawing that is too large to show whole is then centred on `middle`.
 */
export function usePanZoom(
  frame: RefObject<HTMLDivElement | null>,
  content: RefObject<HTMLDivElement | null>,
  subject: string,
  middle: Point,
): PanZoom {
  const [behaviour] = useState(() =>
    zoom<HTMLDivElement, unknown>().scaleExtent([0.05, 3]).clickDistance(4).duration(0),
  );

  function show(smallest: number): void {
    const outer = frame.current;
    const inner = content.current;
    if (!outer || !inner) return;
    const { clientWidth: width, clientHeight: height } = outer;
    const fitting = Math.min(width / inner.offsetWidth, height / inner.offsetHeight, LARGEST_FIT);
    const scale = fitting < smallest ? LEGIBLE : fitting;
    const offset = (room: number, size: number, wanted: number): number =>
      size * scale <= room
        ? (room - size * scale) / 2
        : Math.min(0, Math.max(room - size * scale, room / 2 - wanted * scale));
    const start = zoomIdentity
      .translate(
        offset(width, inner.offsetWidth, middle.x),
        offset(height, inner.offsetHeight, middle.y),
      )
      .scale(scale);
    behaviour.transform(select(outer), start);
  }

  const open = useEffectEvent(() => show(SMALLEST_WHOLE));
  useEffect(() => {
    const outer = frame.current;
    const inner = content.current;
    if (!outer || !inner) return;
    behaviour.on("zoom", ({ transform: { x, y, k } }: D3ZoomEvent<HTMLDivElement, unknown>) => {
      inner.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    });
    const surface = select(outer).call(behaviour).on("dblclick.zoom", null);
    open();
    let width = outer.clientWidth;
    const observer = new ResizeObserver(() => {
      if (outer.clientWidth !== width) open();
      width = outer.clientWidth;
    });
    observer.observe(outer);
    return () => {
      observer.disconnect();
      surface.on(".zoom", null);
    };
  }, [behaviour, frame, content, subject]);

  return {
    fit: () => show(0),
    scaleBy(factor) {
      if (frame.current) behaviour.scaleBy(select(frame.current), factor);
    },
    centreOn({ x, y }) {
      if (frame.current) behaviour.translateTo(select(frame.current), x, y);
    },
  };
}
