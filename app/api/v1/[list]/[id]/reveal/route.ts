import { RevealBody } from "@/lib/commands";
import { kindNamed } from "@/server/queries/names";
import { acting } from "@/server/http/route";
import { revealSecrets } from "@/server/secrets/reveal";

export const POST = acting<object, { list: string; id: string }>(
  "operator",
  RevealBody,
  ({ engine: { journal }, reader, actor, params }) =>
    revealSecrets({ journal, reader, actor }, kindNamed(params.list), params.id),
);
