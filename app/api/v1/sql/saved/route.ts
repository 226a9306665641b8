import { z } from "zod";
import { SaveQueryBody } from "@/lib/sql/model";
import { acting, readingAll } from "@/server/api/http/route";

export const GET = readingAll(({ bench }) => ({ items: bench.saved.list() }));

export const POST = acting<SaveQueryBody, unknown>(
  "researcher",
  SaveQueryBody,
  async ({ bench, actor, body: { replace, ...query } }) => {
    await bench.saved.save(actor, query, replace);
    return query;
  },
);

export const DELETE = acting<undefined, unknown>(
  "researcher",
  z.undefined(),
  async ({ bench, actor, query }) => {
    await bench.saved.remove(actor, query.get("name") ?? "");
    return new Response(null, { status: 204 });
  },
);
