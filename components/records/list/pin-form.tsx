import { type ReactNode, useState } from "react";
import { useCommand } from "@/components/records/live/use-command";
import { TextField } from "@/components/ui/field";
import { Pill, PillLink } from "@/components/ui/pill";
import type { PinBody } from "@/lib/api/pins";

/** Pins a query or a list to Pulse. It is not shown to those who may not. */
export function PinForm({
  name: suggested,
  pinned,
}: {
  name: string;
  pinned: Omit<PinBody, "name">;
}): ReactNode {
  const { barred, busy, refusal, send } = useCommand("researcher");
  const [name, setName] = useState(suggested);
  const [id, setId] = useState<string | null>(null);
  if (barred) return null;
  if (id !== null)
    return (
      <PillLink tone="good" href={`/?open=pins:${id}`} className="mt-2">
        Pinned. Open it on Pulse
      </PillLink>
    );
  return (
    <form
      className="mt-2 flex w-60 max-w-full flex-col gap-1"
      onSubmit={(event) => {
        event.preventDefault();
        void send("POST pins", { body: { ...pinned, name } }).then((sent) =>
          setId(sent?.answer.id ?? null),
        );
      }}
    >
      <TextField
        required
        label="Name of the pin"
        maxLength={100}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      {refusal ? (
        <p role="alert" className="text-warn">
          {refusal}
        </p>
      ) : null}
      <Pill type="submit" tone="sand" disabled={busy}>
        Pin to Pulse
      </Pill>
    </form>
  );
}
