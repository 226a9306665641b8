import { RevealBody } from "@/lib/api/commands";
import { acting } from "@/server/api/http/route";
import { revealSecrets } from "@/server/commands/reveal-secrets";
import { kindNamed } from "@/server/queries/names";

export const POST = acting<object, { list: string; id: string }>(
  "operator",
  RevealBody,
  ({ engine: { journal }, reader, actor, params }) =>
    revealSecrets({ journal, reader, actor }, kindNamed(params.list), params.id),
);
