import { NoteBody } from "@/lib/api/commands";
import { commanding } from "@/server/api/http/command-routes";

export const POST = commanding("flags", NoteBody, (desk, actor, id, body) =>
  desk.resolveFlag(actor, id, body.note),
);
