import { parseListQuery } from "@/lib/list/query";
import type { RECORD_ROUTES } from "@/lib/routes/records";
import type { Handlers } from "@/server/api/http/handler";
import { revealSecrets } from "@/server/commands/reveal-secrets";
import { kindNamed, listNamed } from "@/server/queries/names";
import { exportList } from "@/server/research/export/list";

export const recordHandlers: Handlers<typeof RECORD_ROUTES> = {
  "GET {list}": ({ askJson, params, query }) =>
    askJson("list", parseListQuery(listNamed(params.list), query)),
  "GET {list}/{id}": ({ askJson, params }) => askJson("record", params.list, params.id),
  "GET {list}/{id}/whole": ({ askJson, params }) => askJson("whole", params.list, params.id),
  "POST {list}/{id}/reveal": ({ engine: { journal }, reader, actor, params }) =>
    revealSecrets({ journal, reader, actor }, kindNamed(params.list), params.id),
  "GET export/{list}": ({ ask, params, query }) =>
    exportList((page) => ask("list", page), listNamed(params.list), query),
};
