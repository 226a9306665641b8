import { reading } from "@/server/http/route";

export const GET = reading(({ ask, query }) => ask("breakdown", query.toString()));
