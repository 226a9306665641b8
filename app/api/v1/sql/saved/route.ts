import { z } from "zod";
import { SavedQuery } from "@/lib/sql/model";
import { acting, readingAll } from "@/server/http/route";

export const GET = readingAll(({ bench }) => ({ items: bench.saved.list() }));

export const POST = acting<SavedQuery, unknown>(
  "researcher",
  SavedQuery,
  async ({ bench, actor, body }) => {
    await bench.saved.save(actor, body);
    return body;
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
