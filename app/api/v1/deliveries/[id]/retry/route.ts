import { z } from "zod";
import { commanding } from "@/server/api/http/command-routes";

export const POST = commanding("deliveries", z.object({}), (desk, actor, id) =>
  desk.sendAgain(actor, id),
);
