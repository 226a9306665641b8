import { NoteBody } from "@/lib/api/commands";
import { commanding } from "@/server/api/http/command-routes";

export const POST = commanding("claims", NoteBody, (desk, actor, id, body) =>
  desk.verifyClaim(actor, id, body.note),
);
