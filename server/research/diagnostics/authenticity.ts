import type { Diagnosis } from "@/lib/diagnostics/model";
import { type DiagnosticResults, resultsOf } from "@/lib/diagnostics/results";
import type { Survey } from "./survey";

/** Whether messages are what their content ids and signatures say. */
export function authenticityOf(agent: string, { ids, signatures }: Survey): Diagnosis[] {
  const results = resultsOf("integrity", agent);
  return [
    contentIdCheck(results, ids),
    signatureCheck(results, signatures),
    results.none("Unsigned verdicts", signatures.unsigned, {
      severity: "warn",
      found: "unsigned messages from the human",
      remedy: "Confirm that a person wrote them, and give verdicts through Compositor.",
    }),
  ];
}

function contentIdCheck({ none, noData }: DiagnosticResults, ids: Survey["ids"]): Diagnosis {
  if (ids.stated === 0) {
    const remedy = "Have the agent record message_cid when it indexes a message.";
    return noData("Content ids", "No message file has a stated content id.", remedy);
  }
  return none("Content ids", ids.unverified, {
    severity: "warn",
    found: "content ids that do not match their file",
    remedy:
      "They are unverified, which is no proof of tampering. Compare the files with version control.",
  });
}

function signatureCheck(
  { none, noData }: DiagnosticResults,
  { valid, invalid, unchecked }: Survey["signatures"],
): Diagnosis {
  if (unchecked.length > 0) {
    const why = `There is no key to check ${unchecked.length} signed messages with.`;
    return noData("Signatures", why, "Give the server's --data-dir.");
  }
  if (valid.length + invalid.length === 0) {
    const remedy = "Verdicts given in Compositor are signed.";
    return noData("Signatures", "It holds no signed message.", remedy);
  }
  return none("Signatures", invalid, {
    severity: "fail",
    found: "signatures that do not hold",
    remedy:
      "The file was changed or moved, or another Compositor signed it. Compare it with the audit log before any agent acts on it.",
  });
}
