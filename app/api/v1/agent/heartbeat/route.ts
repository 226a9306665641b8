import { HeartbeatBody } from "@/lib/api/reporting";
import { reporting } from "@/server/api/http/agent-routes";
import { bodyOf } from "@/server/api/http/body";

export const POST = reporting(async ({ reporter, request, header }) =>
  reporter.heartbeat(header("content-type") === null ? {} : await bodyOf(request, HeartbeatBody)),
);
