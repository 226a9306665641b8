import { NoteBody } from "@/lib/commands";
import { commanding } from "@/server/http/command-routes";

export const POST = commanding("flags", NoteBody, (desk, actor, id, body) =>
  desk.resolveFlag(actor, id, body.note),
);
