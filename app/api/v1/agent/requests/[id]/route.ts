import { reporting } from "@/server/api/http/agent-routes";

export const GET = reporting<{ id: string }>(({ params, verdictOn }) => verdictOn(params.id));
