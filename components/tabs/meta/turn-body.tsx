import type { ReactNode } from "react";
import { Body } from "@/components/records/format/body";
import { HiddenTextWarning } from "@/components/records/format/hidden-text-warning";
import { useRecord } from "@/components/records/list/use-record";
import { NotLoaded } from "@/components/records/live/not-loaded";

/** A longer body is read in the drawer, which can show it raw. */
const LONGEST_INLINE = 20_000;

/** A message's body, under its row in a thread. */
export function TurnBody({ id }: { id: string }): ReactNode {
  const { data, problem } = useRecord("messages", id);
  if (!data) return <NotLoaded problem={problem} />;
  if (data.body === null) return <p className="text-muted">{data.whyNoBody}</p>;
  if (data.cut || JSON.stringify(data.body).length > LONGEST_INLINE)
    return <p className="text-muted">Its body is long. Open the message to read it.</p>;
  return (
    <>
      <HiddenTextWarning kinds={data.hiddenText} />
      <Body value={data.body} />
    </>
  );
}
