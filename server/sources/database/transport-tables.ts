import { timeFields } from "@/lib/time/moment";
import { keyOf, recordFact } from "@/server/sources/values/draft";
import { readClaim, readEnvelope } from "@/server/sources/values/envelope";
import type { Mapping } from "./mapping";

const messages: Mapping = {
  names: ["transport_messages"],
  needs: ["session_name", "filename"],
  open: { column: "processed", is: "0" },
  read(row) {
    const session = row.text("session_name") ?? "";
    const filename = row.text("filename") ?? "";
    return {
      type: "message-row",
      key: keyOf(session, filename),
      envelope: readEnvelope(row, session, filename),
      processed: row.flag("processed"),
      processedAt: row.moment("processed_at"),
      facets: row.facets,
    };
  },
};

const claims: Mapping = {
  names: ["claims"],
  needs: ["claim_text"],
  lookups: (has) =>
    has("claims", "transport_msg") && has("transport_messages", "id", "session_name", "filename")
      ? ["session_name", "filename"].map(
          (name) => `(SELECT ${name} FROM transport_messages WHERE id = t.transport_msg) _${name}`,
        )
      : [],
  read(row) {
    const claim = readClaim(row, "claim");
    claim.verified = row.flag("verified") ?? false;
    claim.senderSaysVerified = null;
    const session = row.text("_session_name") ?? "";
    const filename = row.text("_filename");
    const { facets } = row;
    if (filename !== null) {
      const key = keyOf(session, filename, claim.key);
      return { type: "claim-row", key, session, filename, claim, facets };
    }
    const unattached = { agent: null, ...timeFields(null), messageId: null, session: null };
    const key = keyOf(row.owner, claim.key, claim.text);
    return recordFact(key, { kind: "claims", ...claim, ...unattached, refuted: false, facets });
  },
};

const flags: Mapping = {
  names: ["epistemic_flags"],
  needs: ["flag_text"],
  read(row) {
    const source = row.text("source") ?? "";
    const text = row.text("flag_text") ?? "";
    return {
      type: "flag-row",
      key: keyOf(source, text),
      source,
      text,
      resolved: row.flag("resolved") ?? false,
      resolvedAt: row.moment("resolved_at"),
      facets: row.facets,
      ...(row.caveats.length > 0 && { caveats: row.caveats }),
    };
  },
};

export const transportTables = [messages, claims, flags];
