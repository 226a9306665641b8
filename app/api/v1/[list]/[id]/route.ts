import { reading } from "@/server/http/route";

export const GET = reading<{ list: string; id: string }>(({ ask, params }) =>
  ask("record", params.list, params.id),
);
