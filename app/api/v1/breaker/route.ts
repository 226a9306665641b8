import { BreakerBody } from "@/lib/api/commands";
import { authorised, reading, readingAll } from "@/server/api/http/route";

export const GET = readingAll(({ desk, query }) => desk.breakerState(query.get("agent") || null));

/** Unlike other commands, this does not wait for the index, and no rate limit turns it away. */
export const POST = reading(async (asked) => {
  const { actor, body } = await authorised(asked, "operator", BreakerBody);
  const receipt = await asked.desk.setBreaker(actor, body);
  return { ...receipt, ...asked.desk.breakerState(body.agent) };
});
