import { type ReactNode, useState } from "react";
import { useCommand } from "@/components/records/live/use-command";
import { useAddress } from "@/components/ui/address";
import { Flyout } from "@/components/ui/flyout";
import { Pill } from "@/components/ui/pill";
import { SegmentButton } from "@/components/ui/segment";
import { chartIn, type QueryDraft, requestOf } from "@/components/records/format/query-address";

export function SaveMenu({ draft }: { draft: QueryDraft }): ReactNode {
  return (
    <Flyout label="Save the query" trigger={<SegmentButton>Save</SegmentButton>}>
      <SaveForm draft={draft} />
    </Flyout>
  );
}

function SaveForm({ draft }: { draft: QueryDraft }): ReactNode {
  const { barred, busy, refusal, conflict, clear, send } = useCommand("researcher");
  const chart = chartIn(useAddress().params);
  const [name, setName] = useState("");
  const [saved, setSaved] = useState(false);

  async function save(replace: boolean): Promise<void> {
    setSaved(
      (await send("POST sql/saved", { body: { ...requestOf(draft), chart, name, replace } })) !==
        null,
    );
  }

  if (barred) return <p>{barred}</p>;
  return (
    <form
      className="flex w-72 max-w-full flex-col gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        void save(false);
      }}
    >
      <div className="flex gap-1">
        <input
          required
          aria-label="Name"
          placeholder="Name"
          maxLength={100}
          value={name}
          onChange={({ target }) => {
            setName(target.value);
            setSaved(false);
            clear();
          }}
          className="h-8 w-0 flex-1 rounded-full bg-well px-4 placeholder:text-muted"
        />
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
    </form>
  );
}
