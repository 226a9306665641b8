import { reading } from "@/server/http/route";

export const GET = reading<{ list: string; id: string }>(({ askJson, params }) =>
  askJson("whole", params.list, params.id),
);
