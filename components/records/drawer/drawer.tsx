"use client";

import { lazy, type ReactNode, Suspense } from "react";
import { OPEN, openRecordOf } from "@/components/records/format/hrefs";
import { keyOf } from "@/components/records/list/rows";
import { editAddress, useAddress } from "@/components/ui/address";
import { Failure, Loading } from "@/components/ui/notice";
import { Sheet } from "@/components/ui/sheet";
import type { RecordRef } from "@/lib/model/record";
import { entryOf } from "@/lib/records/catalogue";
import { useRecord } from "./use-record";

const Detail = lazy(async () => ({ default: (await import("./detail")).Detail }));

/** Shows the record that the address names, over any page. */
export function Drawer({ controls }: { controls: ReactNode }): ReactNode {
  const target = openRecordOf(useAddress().params);
  if (!target) return null;
  return (
    <Sheet
      title={entryOf(target.kind).noun[0]}
      tone="orange"
      place="side"
      controls={controls}
      onClose={() => editAddress({ [OPEN]: null })}
    >
      <Contents key={keyOf(target)} target={target} />
    </Sheet>
  );
}

function Contents({ target }: { target: RecordRef }): ReactNode {
  const { data, trouble } = useRecord(target.kind, target.id);
  return (
    <div className="flex flex-col gap-6">
      {trouble ? (
        <Failure title={data ? "This is an earlier reading" : "This record could not be read"}>
          {trouble.message}
        </Failure>
      ) : null}
      <Suspense fallback={<Loading />}>
        {data ? <Detail record={data} /> : trouble ? null : <Loading />}
      </Suspense>
    </div>
  );
}
