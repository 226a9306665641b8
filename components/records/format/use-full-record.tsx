"use client";

import { type ReactNode, useMemo, useState } from "react";
import { CommandPill } from "@/components/records/live/command-pill";
import { useCommand } from "@/components/records/live/use-command";
import { Notice } from "@/components/ui/notice";
import { Pill } from "@/components/ui/pill";
import type { WholeRecord } from "@/lib/model/record";

interface Whole<R> {
  /** The record, including any cut or masked parts that the reader has since fetched. */
  record: R;
  /** Notices that say what is masked or cut, with the buttons that fetch it. */
  notices: ReactNode;
}

/** Lets the reader fetch what is cut from a record, and an operator what is masked. */
export function useFullRecord<R extends WholeRecord | null>(served: R): Whole<R> {
  const command = useCommand();
  const [fetched, setFetched] = useState<{ version: string; whole: WholeRecord } | null>(null);
  const reading = useCommand();
  // What was fetched is dropped when the record changes, but not when only its links do.
  const version = useMemo(() => JSON.stringify({ ...served, links: null }), [served]);
  const record = useMemo(
    () => (served && fetched?.version === version ? { ...served, ...fetched.whole } : served),
    [served, fetched, version],
  );
  if (!record) return { record, notices: null };
  const address = { list: record.kind, id: record.id };

  async function showWhole(): Promise<void> {
    const sent = await reading.send("GET {list}/{id}/whole", address);
    if (sent) setFetched({ version, whole: sent.answer });
  }

  async function reveal(): Promise<void> {
    const sent = await command.send("POST {list}/{id}/reveal", { ...address, body: {} });
    if (sent) setFetched({ version, whole: sent.answer });
  }

  const notices = (
    <>
      {record.cut ? (
        <Notice title="Not all is shown" tone="warn">
          <p>{reading.refusal ?? "Some of it is cut for its length. An agent reads all of it."}</p>
          <Pill tone="sand" className="mt-2" onClick={() => void showWhole()}>
            Show the whole
          </Pill>
        </Notice>
      ) : null}
      {record.masked ? (
        <Notice title="A secret is masked" tone="warn">
          <p>
            An agent reads what is under the mask.{" "}
            {command.refusal ??
              (command.whyNotAllowed
                ? `Only an operator can reveal it. ${command.whyNotAllowed}`
                : "If you reveal it, the audit log records that you did.")}
          </p>
          <CommandPill command={command} tone="sand" className="mt-2" onPress={reveal}>
            Reveal
          </CommandPill>
        </Notice>
      ) : null}
    </>
  );
  return { record, notices };
}
