import { type ReactNode, useState } from "react";
import { OPEN } from "@/components/records/format/hrefs";
import { useCommand } from "@/components/records/live/use-command";
import { pageHref } from "@/components/ui/address";
import { Form, TextField } from "@/components/ui/field";
import { Pill, PillLink } from "@/components/ui/pill";
import type { PinBody } from "@/lib/api/pins";

interface PinFormProps {
  /** The name that the form suggests. */
  name: string;
  pinned: Omit<PinBody, "name">;
}

/** Pins a query or a list to Pulse. It is shown only to those who may pin. */
export function PinForm({ name: suggested, pinned }: PinFormProps): ReactNode {
  const { whyNotAllowed, busy, refusal, send } = useCommand("researcher");
  const [name, setName] = useState(suggested);
  const [id, setId] = useState<string | null>(null);
  if (whyNotAllowed) return null;
  if (id !== null)
    return (
      <PillLink tone="good" href={pageHref("/", { [OPEN]: `pins:${id}` })} className="mt-2">
        Pinned. Open it on Pulse
      </PillLink>
    );
  async function pin(): Promise<void> {
    const sent = await send("POST pins", { body: { ...pinned, name } });
    setId(sent?.answer.id ?? null);
  }

  return (
    <Form className="mt-2 flex w-60 max-w-full flex-col gap-1" onSubmit={pin}>
      <TextField required label="Name of the pin" maxLength={100} value={name} onChange={setName} />
      {refusal ? (
        <p role="alert" className="text-warn">
          {refusal}
        </p>
      ) : null}
      <Pill type="submit" tone="sand" disabled={busy}>
        Pin to Pulse
      </Pill>
    </Form>
  );
}
