import { vi } from "vitest";
import type { Journal } from "@/server/journal/journal";

/**
 * Holds the next append back until `rival` has finished, as a locked journal or NATS can. Resolves
 * once that append has been recorded or refused.
 */
export function overtakeNextAppend(
  journal: Journal,
  rival: () => Promise<unknown>,
): Promise<unknown> {
  const { append } = journal;
  return new Promise((resolve) => {
    vi.spyOn(journal, "append").mockImplementationOnce(async (actor, event) => {
      await rival();
      const appending = append(actor, event);
      resolve(appending.catch(() => null));
      return appending;
    });
  });
}
