import type { LiveEvent } from "@/lib/live/events";

/** Caches the frame of a summary, since every new viewer is sent the same one. */
const framed = new WeakMap<LiveEvent, Buffer>();

/** An event as SSE. JSON has no raw line breaks, so no text in it can end the frame early. */
export function frameOf(event: LiveEvent, { withId = true } = {}): Buffer {
  const id = withId && "position" in event ? `id: ${event.position}\n` : "";
  const frame =
    framed.get(event) ??
    Buffer.from(`${id}event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  if (event.type === "summary") framed.set(event, frame);
  return frame;
}
