"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { OPEN, openRecordOf } from "@/components/records/format/hrefs";
import { recordKeyOf } from "@/components/records/format/record-key";
import { useRecord } from "@/components/records/list/use-record";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { editAddress, useAddress } from "@/components/ui/address";
import { Loading } from "@/components/ui/notice";
import { Sheet } from "@/components/ui/sheet";
import { kindInfoOf } from "@/lib/model/catalogue";
import type { RecordRef } from "@/lib/model/record";

const Detail = dynamic(async () => (await import("./detail")).Detail, {
  ssr: false,
  loading: Loading,
});

/** Shows the record that the address names, over any page. */
export function Drawer({ controls }: { controls: ReactNode }): ReactNode {
  const target = openRecordOf(useAddress().params);
  if (!target) return null;
  return (
    <Sheet
      title={kindInfoOf(target.kind).noun[0]}
      tone="orange"
      place="side"
      controls={controls}
      onClose={() => editAddress({ [OPEN]: null })}
    >
      <Contents key={recordKeyOf(target)} target={target} />
    </Sheet>
  );
}

function Contents({ target }: { target: RecordRef }): ReactNode {
  const { data, problem } = useRecord(target.kind, target.id);
  return (
    <div className="flex flex-col gap-6">
      <NotLoaded
        problem={problem}
        answer={data}
        title={data ? "This is an earlier reading" : "This record could not be read"}
      />
      {data ? <Detail record={data} /> : null}
    </div>
  );
}
