import { NoteBody } from "@/lib/api/commands";
import { commanding } from "@/server/api/http/command-routes";

export const POST = commanding("deliveries", NoteBody, (desk, actor, id, body) =>
  desk.giveUp(actor, id, body.note),
);
