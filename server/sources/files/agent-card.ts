import type { AgentCard } from "@/lib/model/kinds/agents";
import { type Fields, isObject } from "@/server/platform/fields";
import { cardFaults } from "./card-faults";

/** Reads an A2A agent card. Its addresses are shown, and never contacted. */
export function cardOf(fields: Fields): AgentCard {
  const capabilities = fields.raw("capabilities");
  // From version 1.0 a card lists its interfaces, and the first is the one that it prefers.
  const preferred = fields.of(fields.list("supportedInterfaces")[0]);
  return {
    name: fields.text("name"),
    description: fields.text("description"),
    version: fields.text("version"),
    url: preferred.text("url") ?? fields.text("url"),
    skills: fields
      .list("skills")
      .flatMap(
        (skill) => fields.of(isObject(skill) ? skill : { id: skill }).text("name", "id") ?? [],
      ),
    protocolVersion: preferred.text("protocolVersion") ?? fields.text("protocolVersion"),
    transport: preferred.text("protocolBinding") ?? fields.text("preferredTransport"),
    provider: fields.text("provider.organization", "provider"),
    capabilities: Object.entries(isObject(capabilities) ? capabilities : {}).flatMap(
      ([name, on]) => (on === true ? name : []),
    ),
    faults: cardFaults(fields),
  };
}
