import { hasRole } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import type { INCIDENT_ROUTES } from "@/lib/routes/incidents";
import type { Handlers } from "@/server/api/http/handler";
import { download } from "@/server/research/export/download";
import { recorded } from "./recorded";

export const incidentHandlers: Handlers<typeof INCIDENT_ROUTES> = {
  "POST incidents": async ({ commands, engine, actor, body }) =>
    recorded(engine, "incidents", await commands.incidents.open(actor, body)),
  "GET incidents/{id}/timeline": ({ askJson, params }) => askJson("incidentTimeline", params.id),
  "GET incidents/{id}/report": async ({ ask, params, query }) => {
    const { content, type, name } = await ask(
      "postMortemFile",
      params.id,
      query.get("format") ?? "md",
    );
    return download(content, type, name);
  },
  "POST incidents/{id}/acknowledgement": async ({ commands, engine, actor, params }) => {
    await commands.incidents.note(actor, params.id, null);
    return recorded(engine, "incidents", params.id);
  },
  "POST incidents/{id}/notes": async ({ commands, engine, actor, params, body }) => {
    await commands.incidents.note(actor, params.id, body.note);
    return recorded(engine, "incidents", params.id);
  },
  "POST pins": async ({ commands, engine, actor, body }) =>
    recorded(engine, "pins", await commands.pins.add(actor, body)),
  "DELETE pins/{id}": ({ commands: { pins }, caller, actor, params }) => {
    if (
      pins.all().some(({ id, monitor }) => id === params.id && monitor) &&
      !hasRole(caller, "operator")
    )
      throw new Refusal(403, "That pin has a monitor, so removing it takes the operator role.");
    return pins.remove(actor, params.id);
  },
  "POST pins/{id}/monitor": async ({ commands, engine, actor, params, body }) => {
    await commands.pins.monitor(actor, params.id, body.monitor);
    return recorded(engine, "pins", params.id);
  },
  "POST pins/{id}/silence": async ({ commands, engine, actor, params, body }) => {
    await commands.pins.silence(actor, params.id, body.until);
    return recorded(engine, "pins", params.id);
  },
};
