import { z } from "zod";
import { SavedQuery } from "@/lib/sql/model";
import { acting, readingAll } from "@/server/http/route";

export const GET = readingAll(({ bench }) => ({ items: bench.saved.list() }));

export const POST = acting<SavedQuery, unknown>(
  "researcher",
  SavedQuery,
  ({ bench, actor, body }) => {
    bench.saved.save(actor, body);
    return body;
  },
);

export const DELETE = acting<undefined, unknown>(
  "researcher",
  z.undefined(),
  ({ bench, actor, query }) => {
    bench.saved.remove(actor, query.get("name") ?? "");
    return new Response(null, { status: 204 });
  },
);
