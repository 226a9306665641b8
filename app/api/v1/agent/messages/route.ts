import { MessageBody } from "@/lib/reporting";
import { reporting } from "@/server/http/agent-routes";
import { bodyOf } from "@/server/http/body";

export const POST = reporting(async ({ reporter, request }) =>
  Response.json(await reporter.post(await bodyOf(request, MessageBody)), { status: 201 }),
);
