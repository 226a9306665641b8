import { MessageBody } from "@/lib/api/reporting";
import { reporting } from "@/server/api/http/agent-routes";
import { bodyOf } from "@/server/api/http/body";

export const POST = reporting(async ({ reporter, request }) =>
  Response.json(await reporter.post(await bodyOf(request, MessageBody)), { status: 201 }),
);
