import { idOf } from "@/server/index/id";
import type { Journal } from "@/server/journal/journal";
import {
  findReport,
  isReplaceable,
  lastPositionIn,
  putReport,
  AgentReport,
  reportsOutside,
} from "@/server/journal/reports";
import type { Signer } from "@/server/journal/signature";
import type { NatsClients } from "./connect";
import { followStream } from "./follow-stream";
import { ELECTION_MS, retryFor } from "./retry";
import { assertSendable, unconfirmed } from "./shared-entries";
import { seal, unseal } from "./signed";
import { publishIfAbsent, REPORTS, SUBJECTS } from "./streams";

export type SharedReports = Pick<Journal, "keep"> & { stop: () => void };

/** Keeps agents' reports in a stream, and mirrors that stream in the journal's `reports` table. */
export async function shareReports(
  bus: NatsClients,
  { sql }: Journal,
  signer: Signer,
  onChange: (urgent: boolean) => void,
): Promise<SharedReports> {
  let stream = "";
  const opened = (text: string): AgentReport | null =>
    unseal(signer.publicKey, "report", text, AgentReport);

  async function publish(report: AgentReport, replace: boolean): Promise<AgentReport> {
    const subject = SUBJECTS.report(idOf(report.agent, report.sort, report.id));
    const text = seal(signer, "report", report);
    assertSendable(bus, text);
    const sending = replace
      ? retryFor(ELECTION_MS, () => bus.js.publish(subject, text)).then(() => text)
      : publishIfAbsent(bus, REPORTS, subject, text);
    const kept = opened(await sending.catch(unconfirmed)) ?? report;
    // A restart reads on from the highest stored position. Earlier messages may not have arrived
    // yet, so this report gets its position only when it comes back through the stream.
    putReport(sql, kept, { stream, position: null });
    return kept;
  }

  const following = followStream(bus, REPORTS, {
    after: (identity) => lastPositionIn(sql, (stream = identity)),
    take(messages) {
      let urgent = false;
      sql.atomically(() => {
        for (const message of messages) {
          const report = opened(message.string());
          urgent ||= report?.sort !== "heartbeat";
          if (report) putReport(sql, report, { stream, position: message.seq });
          else console.warn(`Ignored message ${message.seq} of ${REPORTS.name}: not signed.`);
        }
      });
      onChange(urgent);
    },
    async refill() {
      for (let page; (page = reportsOutside(sql, stream)).length > 0;)
        await Promise.all(page.map((report) => publish(report, false)));
    },
  });
  await following.caughtUp;

  return {
    keep: async (report) =>
      isReplaceable(report)
        ? publish(report, true)
        : (findReport(sql, report) ?? publish(report, false)),
    stop: following.stop,
  };
}
