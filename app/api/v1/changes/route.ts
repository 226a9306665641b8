import { reading } from "@/server/http/route";

export const GET = reading(({ channel, query }) => ({
  events: channel.catchUp(query.get("after")).filter(({ type }) => type !== "hello"),
}));
