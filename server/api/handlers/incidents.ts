import { hasRole } from "@/lib/api/access";
import type { INCIDENT_ROUTES } from "@/lib/routes/incidents";
import type { Handlers } from "@/server/api/http/handler";
import { noteIncident, openIncident } from "@/server/commands/incidents";
import { addPin, removePin, setMonitor, silenceMonitor } from "@/server/commands/pins";
import { download } from "@/server/research/export/download";

export const incidentHandlers: Handlers<typeof INCIDENT_ROUTES> = {
  "POST incidents": ({ commands, actor, body }) => openIncident(commands, actor, body),
  "GET incidents/{id}/timeline": ({ askJson, params }) => askJson("incidentTimeline", params.id),
  "GET incidents/{id}/report": async ({ ask, params, query }) => {
    const format = query.get("format") ?? "md";
    const { content, type, name } = await ask("postMortemFile", params.id, format);
    return download(content, type, name);
  },
  "POST incidents/{id}/acknowledgement": ({ commands, actor, params }) =>
    noteIncident(commands, actor, params.id, null),
  "POST incidents/{id}/notes": ({ commands, actor, params, body }) =>
    noteIncident(commands, actor, params.id, body.note),
  "POST pins": ({ commands, actor, body }) => addPin(commands, actor, body),
  "DELETE pins/{id}": ({ commands, caller, actor, params }) =>
    removePin(commands, actor, params.id, { isOperator: hasRole(caller, "operator") }),
  "POST pins/{id}/monitor": ({ commands, actor, params, body }) =>
    setMonitor(commands, actor, params.id, body.monitor),
  "POST pins/{id}/silence": ({ commands, actor, params, body }) =>
    silenceMonitor(commands, actor, params.id, body.until),
};
