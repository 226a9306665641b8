import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { LiveEvent } from "@/lib/live/events";
import { openStream, SILENCE_MS } from "./stream";

let sources: FakeSource[] = [];

class FakeSource extends EventTarget {
  closed = false;
  onerror = (): void => undefined;

  constructor(readonly url: string) {
    super();
    sources.push(this);
  }

  close(): void {
    this.closed = true;
  }

  send(event: LiveEvent): void {
    this.dispatchEvent(new MessageEvent(event.type, { data: JSON.stringify(event) }));
  }
}

const onDown = vi.fn();
const open = (): string[] => sources.filter(({ closed }) => !closed).map(({ url }) => url);
let position = "";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("EventSource", FakeSource);
  vi.stubGlobal("addEventListener", vi.fn());
  sources = [];
  position = "e.1";
  onDown.mockClear();
  openStream({
    position: () => position,
    fetchSince: () => Promise.resolve([]),
    onEvent: vi.fn(),
    onDown,
  });
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("after an error it reconnects from where the tab has got to", () => {
  position = "e.9";
  sources[0]?.onerror();
  expect([onDown.mock.calls.length, open()]).toEqual([1, []]);
  vi.advanceTimersToNextTimer();
  expect(open()).toEqual(["/api/v1/events?after=e.9"]);
});

test("pings keep a stream, and silence ends it", () => {
  for (let ping = 0; ping < 3; ping++) {
    sources[0]?.send({ type: "ping" });
    vi.advanceTimersByTime(SILENCE_MS - 1);
  }
  expect(onDown).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect([onDown.mock.calls.length, open()]).toEqual([1, []]);
});

test("a stream that never starts gives way to long polls, whose ends are no failure", () => {
  vi.advanceTimersToNextTimer();
  position = "e.2";
  sources[1]?.send({ type: "ping" });
  sources[1]?.onerror();
  expect(open()).toEqual(["/api/v1/events?after=e.2&once=true"]);
  expect(onDown).not.toHaveBeenCalled();
});
