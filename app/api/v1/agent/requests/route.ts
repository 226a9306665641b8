import { RequestBody } from "@/lib/api/reporting";
import { reporting } from "@/server/api/http/agent-routes";
import { bodyOf } from "@/server/api/http/body";

export const POST = reporting(async ({ reporter, request, verdictOn }) => {
  const { id } = await reporter.ask(await bodyOf(request, RequestBody));
  return Response.json(await verdictOn(id), { status: 201 });
});
