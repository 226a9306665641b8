import { HeartbeatBody } from "@/lib/reporting";
import { reporting } from "@/server/http/agent-routes";
import { bodyOf } from "@/server/http/body";

export const POST = reporting(async ({ reporter, request, header }) =>
  reporter.heartbeat(header("content-type") === null ? {} : await bodyOf(request, HeartbeatBody)),
);
