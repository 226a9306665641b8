import { type ReactNode, useState } from "react";
import { chartIn, type QueryDraft, requestOf } from "@/components/records/format/query-address";
import { useCommand } from "@/components/records/live/use-command";
import { useAddress } from "@/components/ui/address";
import { Form, InlineField } from "@/components/ui/field";
import { Flyout } from "@/components/ui/flyout";
import { Pill } from "@/components/ui/pill";
import { SegmentButton } from "@/components/ui/segment";

export function SaveMenu({ draft }: { draft: QueryDraft }): ReactNode {
  return (
    <Flyout label="Save the query" trigger={<SegmentButton>Save</SegmentButton>}>
      <SaveForm draft={draft} />
    </Flyout>
  );
}

function SaveForm({ draft }: { draft: QueryDraft }): ReactNode {
  const { whyNotAllowed, busy, refusal, conflict, clear, send } = useCommand("researcher");
  const chart = chartIn(useAddress().params);
  const [name, setName] = useState("");
  const [saved, setSaved] = useState(false);

  async function save(replace: boolean): Promise<void> {
    const body = { ...requestOf(draft), chart, name, replace };
    setSaved((await send("POST sql/saved", { body })) !== null);
  }

  function rename(text: string): void {
    setName(text);
    setSaved(false);
    clear();
  }

  if (whyNotAllowed) return <p>{whyNotAllowed}</p>;
  return (
    <Form className="flex w-72 max-w-full flex-col gap-2" onSubmit={() => save(false)}>
      <div className="flex gap-1">
        <InlineField required label="Name" maxLength={100} value={name} onChange={rename} />
        <Pill type="submit" disabled={busy}>
          Save
        </Pill>
      </div>
      <p role="status" className="text-muted">
        {refusal ?? (saved ? "Saved." : "Every researcher sees it.")}
      </p>
      {conflict ? (
        <Pill tone="warn" className="self-end" onClick={() => void save(true)}>
          Replace it
        </Pill>
      ) : null}
    </Form>
  );
}
