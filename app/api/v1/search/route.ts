import { reading } from "@/server/http/route";
import { search } from "@/server/search/search";

export const GET = reading(({ reader, query }) => search(reader, query, Date.now()));
