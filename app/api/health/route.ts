import { reading } from "@/server/http/route";

export const GET = reading(({ engine }) => {
  const { ready, version } = engine.mesh();
  return { ready, version };
});
