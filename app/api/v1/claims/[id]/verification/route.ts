import { NoteBody } from "@/lib/commands";
import { commanding } from "@/server/http/command-routes";

export const POST = commanding("claims", NoteBody, (desk, actor, id, body) =>
  desk.verifyClaim(actor, id, body.note),
);
