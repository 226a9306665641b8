import { useState } from "react";
import { hasRole, type Role } from "@/lib/access";
import { type Sending, sendJson, troubleOf } from "./api";
import { useCaller, useSummary } from "./provider";

export interface Command {
  /** Why this reader cannot give it, or null if they can. */
  barred: string | null;
  busy: boolean;
  /** Why the last try was refused. */
  refusal: string | null;
  /** Forgets the refusal, so that it is not shown in the form of another command. */
  clear: () => void;
  /** Resolves to the answer, or to null if it was refused. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the caller names the answer's type
  send: <T = unknown>(
    path: string,
    body?: unknown,
    method?: Sending["method"],
  ) => Promise<{ answer: T } | null>;
}

/** A way to act on the server that takes a role. */
export function useCommand(role: Role = "operator"): Command {
  const caller = useCaller();
  const { readOnly } = useSummary("mesh");
  const [state, setState] = useState<Pick<Command, "busy" | "refusal">>({
    busy: false,
    refusal: null,
  });

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- as above
  async function send<T>(
    path: string,
    body?: unknown,
    method?: Sending["method"],
  ): Promise<{ answer: T } | null> {
    setState({ busy: true, refusal: null });
    try {
      const answer = await sendJson<T>(path, body, { method, csrf: caller.csrf });
      setState({ busy: false, refusal: null });
      return { answer };
    } catch (error) {
      setState({ busy: false, refusal: troubleOf(error).message });
      return null;
    }
  }

  const lacking = caller.name === null ? "Sign in to do this." : `This takes the ${role} role.`;
  const barred = readOnly ? "Compositor is read-only." : hasRole(caller, role) ? null : lacking;
  const clear = (): void => setState(({ busy }) => ({ busy, refusal: null }));
  return { ...state, barred, clear, send };
}
