import { Scope } from "@/lib/diagnostics/model";
import { Refusal } from "@/lib/errors/refusal";
import { readingAll } from "@/server/api/http/route";
import { diagnose } from "@/server/research/diagnostics/diagnose";

export const GET = readingAll(({ reader, ask, channel, engine, bench, query, request }) => {
  const { data: scope, error } = Scope.safeParse(Object.fromEntries(query));
  if (!scope) throw new Refusal(400, error.issues[0]?.message ?? error.message);
  const { publicKey } = engine.signer;
  return diagnose({ reader, ask, channel }, scope, (job) =>
    bench.inspect({ ...job, publicKey }, request.signal),
  );
});
