import { reading } from "@/server/api/http/route";

export const GET = reading(({ channel, query }) => ({
  events: channel.catchUp(query.get("after")).filter(({ type }) => type !== "hello"),
}));
