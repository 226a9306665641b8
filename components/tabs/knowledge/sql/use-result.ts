import { skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { callApi, requestProblemOf } from "@/components/records/live/api";
import { useStateFor } from "@/components/ui/use-state-for";
import type { SqlRequest, SqlResult } from "@/lib/sql/model";

export type QueryState =
  | { state: "idle" | "running" }
  | { state: "done"; result: SqlResult }
  | { state: "failed"; message: string };

export interface RunningQuery {
  run: QueryState;
  again: () => void;
  stop: () => void;
}

/** Runs a query whenever it changes. Leaving, or stopping, ends it on the server too. */
export function useResult(request: SqlRequest): RunningQuery {
  const [round, setRound] = useState(0);
  const key = `${round} ${JSON.stringify(request)}`;
  const [isStopped, setStopped] = useStateFor(key, false);
  const isWanted = request.sql.trim() !== "" && !isStopped;
  const { data, error } = useQuery({
    queryKey: ["sql", isWanted && key],
    queryFn: isWanted
      ? ({ signal }) => callApi("POST sql", { body: request }, { signal })
      : skipToken,
    retry: false,
  });

  function stateOfRun(): QueryState {
    if (data) return { state: "done", result: data };
    if (error) return { state: "failed", message: requestProblemOf(error).message };
    return { state: isWanted ? "running" : "idle" };
  }

  return { run: stateOfRun(), again: () => setRound(round + 1), stop: () => setStopped(true) };
}
