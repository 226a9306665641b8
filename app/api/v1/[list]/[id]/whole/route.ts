import { kindNamed } from "@/server/queries/names";
import { reading } from "@/server/http/route";
import { wholeOf } from "@/server/queries/record";

export const GET = reading<{ list: string; id: string }>(({ reader, params }) =>
  wholeOf(reader, kindNamed(params.list), params.id),
);
