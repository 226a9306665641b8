import type { Diagnosis } from "@/lib/diagnostics/model";
import { resultsOf } from "@/lib/diagnostics/results";
import type { Survey } from "./survey";

/** Whether messages are what their content ids and signatures say. */
export function authenticityOf(agent: string, { ids, signatures }: Survey): Diagnosis[] {
  const { none, noData } = resultsOf("integrity", agent);
  const { valid, invalid, unsigned, unchecked } = signatures;
  const content =
    ids.stated === 0
      ? noData(
          "Content ids",
          "No message file has a stated content id.",
          "Have the agent record message_cid when it indexes a message.",
        )
      : none("Content ids", ids.unverified, {
          severity: "warn",
          found: "content ids that do not match their file",
          remedy:
            "They are unverified, which is no proof of tampering. Compare the files with version control.",
        });
  return [
    content,
    valid.length + invalid.length + unchecked.length === 0
      ? noData(
          "Signatures",
          "It holds no signed message.",
          "Verdicts given in Compositor are signed.",
        )
      : unchecked.length > 0
        ? noData(
            "Signatures",
            `There is no key to check ${unchecked.length} signed messages with.`,
            "Give the server's --data-dir.",
          )
        : none("Signatures", invalid, {
            severity: "fail",
            found: "signatures that do not hold",
            remedy:
              "The file was changed or moved, or another Compositor signed it. Compare it with the audit log before any agent acts on it.",
          }),
    none("Unsigned verdicts", unsigned, {
      severity: "warn",
      found: "unsigned messages from the human",
      remedy: "Confirm that a person wrote them, and give verdicts through Compositor.",
    }),
  ];
}
