import { reading } from "@/server/api/http/route";

export const GET = reading<{ list: string; id: string }>(({ askJson, params }) =>
  askJson("whole", params.list, params.id),
);
