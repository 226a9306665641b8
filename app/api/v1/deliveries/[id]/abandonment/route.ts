import { NoteBody } from "@/lib/commands";
import { commanding } from "@/server/http/command-routes";

export const POST = commanding("deliveries", NoteBody, (desk, actor, id, body) =>
  desk.giveUp(actor, id, body.note),
);
