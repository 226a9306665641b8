import { type ReactNode, useEffect, useRef, useState } from "react";
import { agentTone } from "@/components/records/format/tones";
import { useFeed, useSummary } from "@/components/records/live/provider";
import type { Tone } from "@/components/ui/tone";
import { pointAlong, svgPathOf, type TopologyNode, type TopologyPoint } from "./topology-layout";

const FLIGHT_MS = 2200;
const MOST_IN_FLIGHT = 8;
const STEPS = 24;

interface Flight {
  key: string;
  from: string;
  to: string;
}

function useFlights(): Flight[] {
  const feed = useFeed();
  const [flights, setFlights] = useState<Flight[]>([]);
  useEffect(
    () =>
      feed.subscribe((feedEvent) => {
        if (feedEvent.type !== "changes" || document.hidden) return;
        const sent = feedEvent.changes.flatMap(({ seq, before, after }) =>
          before === null && after?.kind === "messages"
            ? after.to.map((to) => ({ key: `${seq} ${to}`, from: after.from, to }))
            : [],
        );
        // Packets that set out together on one route would cover each other.
        const byRoute = new Map(sent.map((flight) => [`${flight.from} ${flight.to}`, flight]));
        const launched = [...byRoute.values()].slice(-MOST_IN_FLIGHT);
        if (launched.length === 0) return;
        setFlights((flying) => [...flying, ...launched].slice(0, MOST_IN_FLIGHT));
        setTimeout(
          () => setFlights((flying) => flying.filter((flight) => !launched.includes(flight))),
          FLIGHT_MS,
        );
      }),
    [feed],
  );
  return flights;
}

interface PacketProps {
  from: TopologyPoint;
  to: TopologyPoint;
  tone: Tone;
  ms?: number;
}

/** A dot that travels along a route. With reduced motion, the route is only highlighted. */
export function Packet({ from, to, tone, ms = FLIGHT_MS }: PacketProps): ReactNode {
  const dot = useRef<HTMLSpanElement>(null);
  const [points] = useState(() =>
    Array.from({ length: STEPS + 1 }, (_, step) => pointAlong(from, to, step / STEPS)),
  );
  useEffect(() => {
    const { clientWidth = 0, clientHeight = 0 } = dot.current?.parentElement ?? {};
    // The transforms are in pixels, so that the browser can animate them off the main thread.
    const frames = points.map(({ x, y }) => ({
      transform: `translate(${(x * clientWidth) / 100}px, ${(y * clientHeight) / 100}px)`,
    }));
    dot.current?.animate(frames, { duration: ms, easing: "ease-in-out", fill: "both" });
  }, [points, ms]);
  return (
    <div data-packet data-tone={tone} className="pointer-events-none absolute inset-0">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" className="size-full overflow-visible">
        <path
          d={svgPathOf(from, to)}
          vectorEffect="non-scaling-stroke"
          className="fill-none stroke-tone stroke-4"
        />
      </svg>
      <span
        ref={dot}
        className="absolute top-0 left-0 size-5 -translate-1/2 rounded-full border-4 border-tone bg-ink ring-2 ring-black motion-reduce:hidden"
      />
    </div>
  );
}

/** Each message that arrives crosses from its sender to each of its recipients. */
export function Packets({ nodes }: { nodes: Map<string, TopologyNode> }): ReactNode {
  const agents = useSummary("agents");
  return useFlights().map(({ key, ...flight }) => {
    const from = nodes.get(flight.from);
    const to = nodes.get(flight.to);
    return from && to ? (
      <Packet key={key} from={from} to={to} tone={agentTone(agents, flight.from)} />
    ) : null;
  });
}
