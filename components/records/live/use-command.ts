import { useState } from "react";
import { hasRole, type Role } from "@/lib/api/access";
import { isRefusal } from "@/lib/errors/refusal";
import { type Sending, sendJson, troubleOf } from "./api";
import { useCaller, useSummary } from "./provider";

export interface Command {
  /** Why this reader cannot give it, or null if they can. */
  barred: string | null;
  busy: boolean;
  /** Why the last try was refused. */
  refusal: string | null;
  /** It was refused because of what someone had already done. */
  conflict: boolean;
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

const IDLE: Pick<Command, "busy" | "refusal" | "conflict"> = {
  busy: false,
  refusal: null,
  conflict: false,
};

/** A way to act on the server that takes a role. */
export function useCommand(role: Role = "operator"): Command {
  const caller = useCaller();
  const { readOnly } = useSummary("mesh");
  const [state, setState] = useState(IDLE);

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- as above
  async function send<T>(
    path: string,
    body?: unknown,
    method?: Sending["method"],
  ): Promise<{ answer: T } | null> {
    setState({ ...IDLE, busy: true });
    try {
      const answer = await sendJson<T>(path, body, { method, csrf: caller.csrf });
      setState(IDLE);
      return { answer };
    } catch (error) {
      const conflict = isRefusal(error) && error.status === 409;
      setState({ busy: false, refusal: troubleOf(error).message, conflict });
      return null;
    }
  }

  const lacking = caller.name === null ? "Sign in to do this." : `This takes the ${role} role.`;
  const barred = readOnly ? "Compositor is read-only." : hasRole(caller, role) ? null : lacking;
  const clear = (): void => setState(({ busy }) => ({ ...IDLE, busy }));
  return { ...state, barred, clear, send };
}
