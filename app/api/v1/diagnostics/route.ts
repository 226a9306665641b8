import { Scope } from "@/lib/diagnostics/model";
import { Refusal } from "@/lib/refusal";
import { diagnose } from "@/server/diagnostics/diagnose";
import { readingAll } from "@/server/http/route";

export const GET = readingAll(({ reader, ask, channel, engine, bench, query, request }) => {
  const { data: scope, error } = Scope.safeParse(Object.fromEntries(query));
  if (!scope) throw new Refusal(400, error.issues[0]?.message ?? error.message);
  const { publicKey } = engine.signer;
  return diagnose({ reader, ask, channel }, scope, (job) =>
    bench.inspect({ ...job, publicKey }, request.signal),
  );
});
