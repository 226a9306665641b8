import type { Asker } from "@/server/research/sql/console";
import { type Asked, type Handler, readingAll } from "./route";

/** A route of the SQL console. A caller who hangs up takes their query with them. */
export function consulting(
  answer: (asker: Asker, asked: Asked<unknown>) => unknown,
): Handler<unknown> {
  return readingAll((asked) => {
    const { bench, reader, ask, request, caller } = asked;
    const reviews = bench.reviews.list("full");
    return answer(
      { run: bench.run, reader, ask, reviews, signal: request.signal, user: caller.name },
      asked,
    );
  });
}
