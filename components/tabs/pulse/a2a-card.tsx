import type { ReactNode } from "react";
import { type Field, FieldList } from "@/components/records/drawer/fields";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import type { Agent } from "@/lib/model/kinds/agents";
import { counted } from "@/lib/text/words";

export function A2aCard({ agent: { card, watched } }: { agent: Agent }): ReactNode {
  if (!card) {
    return (
      <Panel title="A2A card" tone="peach">
        <Notice title="No data">
          {watched
            ? "No .well-known/agent-card.json of this agent is on show."
            : "Its folder is not watched, and a card is never fetched from an address in agents’ data."}
        </Notice>
      </Panel>
    );
  }
  const { faults } = card;
  const fields: Field[] = [
    ["name", card.name],
    ["url", card.url],
    ["version", card.version],
    ["protocolVersion", card.protocolVersion],
    ["transport", card.transport],
    ["provider", card.provider],
    ["capabilities", card.capabilities],
    ["skills", card.skills],
  ];
  return (
    <Panel title="A2A card" tone="peach">
      {faults.length === 0 ? (
        <Notice title="No faults" tone="good">
          It has the form that its version of A2A asks for. Its addresses were not tried.
        </Notice>
      ) : (
        <Notice title={counted(faults.length, "fault")} tone="warn">
          <ul aria-label="Faults" className="list-disc pl-5">
            {faults.map((fault) => (
              <li key={fault}>{fault}</li>
            ))}
          </ul>
        </Notice>
      )}
      <FieldList fields={fields} />
    </Panel>
  );
}
