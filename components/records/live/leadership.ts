export interface Leadership {
  /** Takes the lead from a tab that has it but has stopped working. */
  seize: () => void;
  resign: () => void;
}

/**
 * Runs `lead` whenever this tab becomes the one that should hold the stream. `lead` must return a
 * function that stops what it started.
 */
export function electLeader(lock: string, lead: () => () => void): Leadership {
  return "locks" in navigator ? contendByLock(lock, lead) : leadWhileVisible(lead);
}

function contendByLock(lock: string, lead: () => () => void): Leadership {
  let withdraw = (): void => {};

  function request(steal: boolean): void {
    withdraw();
    const claim = new AbortController();
    withdraw = (): void => claim.abort();
    const hold = (): Promise<void> =>
      new Promise((release) => {
        if (claim.signal.aborted) {
          release();
          return;
        }
        const stop = lead();
        claim.signal.addEventListener("abort", () => {
          stop();
          release();
        });
      });
    navigator.locks.request(lock, steal ? { steal } : { signal: claim.signal }, hold).catch(() => {
      // Unless this tab withdrew, another has seized the lock: queue up behind it.
      if (!claim.signal.aborted) request(false);
    });
  }

  request(false);
  return { seize: () => request(true), resign: () => withdraw() };
}

/**
 * Browsers have no Web Locks on plain HTTP, except on loopback. Each visible tab then holds its own
 * stream, and few tabs are visible at once.
 */
function leadWhileVisible(lead: () => () => void): Leadership {
  let stop: (() => void) | null = null;

  function follow(): void {
    stop?.();
    stop = document.visibilityState === "visible" ? lead() : null;
  }

  follow();
  document.addEventListener("visibilitychange", follow);
  return {
    seize: follow,
    resign: () => {
      document.removeEventListener("visibilitychange", follow);
      stop?.();
    },
  };
}
