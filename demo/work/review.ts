import type { WorkContext } from "@/demo/context";
import { sqliteTime } from "@/demo/time";
import type { Sent } from "./send";

const NOTES = [
  "Repeated from the raw data by a second agent.",
  "Confirmed by the next day's readings.",
  "Matches an independent instrument.",
];

/** Verifies some of a message's claims, the surer ones more often, and resolves most flags. */
export function reviewClaimsAndFlags({ now, random, folder }: WorkContext, sent: Sent): void {
  const { claims = [], flags = [] } = sent.message;
  const verified = claims.filter(([, confidence]) => random.chance(confidence ** 2));
  const resolved = flags.filter(() => random.chance(0.65));
  const note = random.pick(NOTES);

  for (const agent of sent.holders) {
    for (const [text] of verified) {
      folder(agent)
        .state()
        .run(
          `UPDATE claims SET verified = 1, verified_at = ?, verification_note = ?
         WHERE claim_text = ? AND transport_msg =
           (SELECT id FROM transport_messages WHERE session_name = ? AND filename = ?)`,
          sqliteTime(now),
          note,
          text,
          sent.session,
          sent.filename,
        );
    }
    for (const text of resolved) {
      folder(agent)
        .state()
        .run(
          "UPDATE epistemic_flags SET resolved = 1, resolved_at = ? WHERE source = ? AND flag_text = ?",
          sqliteTime(now),
          sent.filename,
          text,
        );
    }
  }
}
