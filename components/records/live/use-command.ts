import { useMutation } from "@tanstack/react-query";
import { hasRole, type Role } from "@/lib/api/access";
import { isRefusal } from "@/lib/errors/refusal";
import type { AnswerOf, RouteName } from "@/lib/routes/all";
import { callApi, type CallInput, type RequestProblem, requestProblemOf } from "./api";
import { useCaller, useSummary } from "./provider";

export interface Command {
  /** Why the caller may not give the command, or null if they may. */
  whyNotAllowed: string | null;
  busy: boolean;
  /** Why the last try was refused. */
  refusal: string | null;
  /** The command was refused with 409, because of something that had already been done. */
  conflict: boolean;
  /** Forgets the refusal, so that it is not shown in the form of another command. */
  clear: () => void;
  /** Resolves to the answer, or to null if it was refused. */
  send: <Name extends RouteName>(
    name: Name,
    input: CallInput<Name>,
    onProblem?: (problem: RequestProblem) => void,
  ) => Promise<{ answer: AnswerOf<Name> } | null>;
}

/** Why the caller may not give commands that need a role, or null if they may. */
export function useWhyNotAllowed(role: Role = "operator"): string | null {
  const caller = useCaller();
  const { readOnly } = useSummary("mesh");
  if (readOnly) return "Compositor is read-only.";
  if (hasRole(caller, role)) return null;
  return caller.name === null ? "Sign in to do this." : `This takes the ${role} role.`;
}

/** Sends commands that need a role, and tracks the state of the last one. */
export function useCommand(role: Role = "operator"): Command {
  const { csrf } = useCaller();
  const whyNotAllowed = useWhyNotAllowed(role);
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: (call: Promise<unknown>) => call,
  });

  const send: Command["send"] = (name, input, onProblem) => {
    const call = callApi(name, input, { csrf });
    mutate(call);
    return call.then(
      (answer) => ({ answer }),
      (failure: unknown) => {
        onProblem?.(requestProblemOf(failure));
        return null;
      },
    );
  };

  return {
    whyNotAllowed,
    busy: isPending,
    refusal: error && requestProblemOf(error).message,
    conflict: isRefusal(error) && error.status === 409,
    clear: () => (isPending ? undefined : reset()),
    send,
  };
}
