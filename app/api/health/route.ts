import { unguarded } from "@/server/api/http/route";

export const GET = unguarded(({ engine }) => {
  const { ready, version } = engine.mesh();
  return { ready, version };
});
