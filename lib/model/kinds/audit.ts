import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import type { KindDefinition } from "@/lib/model/definition";
import { plainTag } from "@/lib/model/tags";

const AuditEntry = Base.extend({
  kind: z.literal("audit"),
  seq: number,
  actor: z.string(),
  action: text,
  summary: z.string(),
  /** The event's JSON, exactly as it was hashed. */
  event: z.string(),
  previous: z.string(),
  hash: z.string(),
});

export const auditKind: KindDefinition<typeof AuditEntry> = {
  schema: AuditEntry,
  home: "/operations/audit",
  about: "Every action, in order. Each entry holds the hash of the one before it.",
  fills: "This fills when someone signs in or acts.",
  noun: ["audit entry", "audit entries"],
  title: (entry) => entry.summary,
  columns: fields({ text: ["actor", "action"], number: ["seq"] }),
  sort: "-seq",
  row: (entry) => ({
    tags: [
      plainTag(`entry ${entry.seq ?? ""}`),
      plainTag(`by ${entry.actor}`),
      plainTag(entry.action),
    ],
  }),
};
