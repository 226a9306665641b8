import { useEffect, useEffectEvent, useState } from "react";
import type { Change } from "@/lib/live/events";
import { getJson, RETRY_MS, type Trouble, troubleOf } from "./api";
import { useFeed } from "./provider";

const THROTTLE_MS = 1000;
/** An answer that is slow to come is asked for less often. */
const REST_PER_WAIT = 3;

export interface Resource<T> {
  /** The last good answer. While `stale`, it is that of an earlier path. */
  data: T | null;
  trouble: Trouble | null;
  stale: boolean;
}

/** An answer that events cannot keep current. It is fetched again when a change `touches` it. */
export function useResource<T>(
  path: string | null,
  touches: (change: Change, data: T | null) => boolean,
): Resource<T> {
  const feed = useFeed();
  const [answer, setAnswer] = useState<{ path: string; data: T } | null>(null);
  const [failure, setFailure] = useState<{ path: string; trouble: Trouble } | null>(null);
  const isTouched = useEffectEvent((change: Change) => touches(change, answer?.data ?? null));

  useEffect(() => {
    if (path === null) return;
    const life = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let busy = false;
    let dirty = false;

    const load = async (): Promise<void> => {
      busy = true;
      dirty = false;
      const began = performance.now();
      let rest: number;
      try {
        setAnswer({ path, data: await getJson<T>(path, life.signal) });
        setFailure(null);
        rest = Math.max(THROTTLE_MS, REST_PER_WAIT * (performance.now() - began));
      } catch (error) {
        if (life.signal.aborted) return;
        const trouble = troubleOf(error);
        setFailure({ path, trouble });
        dirty ||= trouble.passing;
        rest = RETRY_MS;
      }
      timer = setTimeout(() => {
        busy = false;
        if (dirty && !life.signal.aborted) void load();
      }, rest);
    };

    void load();
    const unsubscribe = feed.subscribe((news) => {
      dirty ||= news.type === "reset" || news.changes.some((change) => isTouched(change));
      if (dirty && !busy) void load();
    });
    return () => {
      unsubscribe();
      life.abort();
      clearTimeout(timer);
    };
  }, [feed, path]);

  return {
    data: answer?.data ?? null,
    trouble: failure?.path === path ? failure.trouble : null,
    stale: answer?.path !== path,
  };
}
