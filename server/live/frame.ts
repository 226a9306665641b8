import type { LiveEvent } from "@/lib/events";

/** An event as SSE. JSON has no raw line breaks, so no text in it can end the frame early. */
export function frameOf(event: LiveEvent, { withId = true } = {}): Buffer {
  const id = withId && "position" in event ? `id: ${event.position}\n` : "";
  return Buffer.from(`${id}event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}
