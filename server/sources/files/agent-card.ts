import type { AgentCard } from "@/lib/model/agent";
import { type Fields, isObject } from "@/server/sources/values/fields";
import { cardFaults } from "./card-faults";

/** An A2A card. Its addresses are shown, and never contacted. */
export function cardOf(fields: Fields): AgentCard {
  const capabilities = fields.raw("capabilities");
  return {
    name: fields.text("name"),
    description: fields.text("description"),
    version: fields.text("version"),
    url: fields.text("url"),
    skills: fields
      .list("skills")
      .flatMap(
        (skill) => fields.of(isObject(skill) ? skill : { id: skill }).text("name", "id") ?? [],
      ),
    protocolVersion: fields.text("protocolVersion"),
    transport: fields.text("preferredTransport"),
    provider: fields.text("provider.organization", "provider"),
    capabilities: Object.entries(isObject(capabilities) ? capabilities : {}).flatMap(
      ([name, on]) => (on === true ? name : []),
    ),
    faults: cardFaults(fields),
  };
}
