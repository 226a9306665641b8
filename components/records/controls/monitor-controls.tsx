"use client";

import { type ReactNode, useState } from "react";
import { useLive } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { Choice } from "@/components/ui/choice";
import { TextField } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import type { Monitor, Pin } from "@/lib/model/kinds/pins";
import { DAY, HOUR, momentAfter } from "@/lib/time/moment";
import { Confirm } from "./confirm";

const CONDITIONS = [
  ["Never", null],
  ["It changes", "changes"],
  ["Above", "above"],
  ["Below", "below"],
] as const;
const SILENCES = [
  ["Silence for an hour", HOUR],
  ["For a day", DAY],
] as const;
const END_OF_SILENCE = [["End the silence", null]] as const;

/** A field's value. It follows the saved one, which a colleague may change, unless it is edited. */
function useEditable<Value>(saved: Value): [value: Value, edit: (value: Value) => void] {
  const [edit, setEdit] = useState<{ value: Value } | null>(null);
  if (edit?.value === saved) setEdit(null);
  return [edit ? edit.value : saved, (value) => setEdit({ value })];
}

export function MonitorControls({ pin: { id, monitor, silencedUntil } }: { pin: Pin }): ReactNode {
  const saving = useCommand();
  // A researcher may remove the pin, so the command that silences and removes admits that role.
  const command = useCommand("researcher");
  const isSilenced = useLive(({ now }) => Date.parse(silencedUntil ?? "") > now);
  const silences = isSilenced ? END_OF_SILENCE : SILENCES;
  const [when, setWhen] = useEditable<Monitor["when"] | null>(monitor?.when ?? null);
  const [figure, setFigure] = useEditable(String(monitor?.figure ?? 0));
  const [minutes, setMinutes] = useEditable(String(monitor?.forMinutes ?? 0));
  const [isRemoving, setRemoving] = useState(false);
  const minutesField = {
    required: true,
    type: "number",
    min: "0",
    value: minutes,
    onChange: setMinutes,
  } as const;

  function save(): Promise<unknown> {
    const edited = when && { when, figure: Number(figure), forMinutes: Number(minutes) };
    return saving.send("POST pins/{id}/monitor", { id, body: { monitor: edited } });
  }

  function silence(spanMs: number | null): void {
    const until = spanMs === null ? null : momentAfter(spanMs);
    void command.send("POST pins/{id}/silence", { id, body: { until } });
  }

  function showRemoval(isShown: boolean): void {
    command.clear();
    setRemoving(isShown);
  }

  return (
    <Panel
      title="Monitor"
      tone="orange"
      note="The figure of a list is its total. If a query gives one row with one column, that number is its figure. Otherwise its count of rows is."
    >
      <Confirm command={saving} label="Save the monitor" onConfirm={save}>
        <Choice label="Alert when" options={CONDITIONS} value={when} onChange={setWhen} />
        {when === "above" || when === "below" ? (
          <div className="grid grid-cols-2 gap-3">
            <TextField
              required
              label="Figure"
              type="number"
              step="any"
              value={figure}
              onChange={setFigure}
            />
            <TextField {...minutesField} label="For minutes" />
          </div>
        ) : when === "changes" ? (
          <TextField {...minutesField} label="Clears after minutes at rest" />
        ) : null}
      </Confirm>
      {isRemoving ? (
        <Confirm
          command={command}
          label="Yes, remove the pin"
          focusOn="cancel"
          tone="warn"
          onConfirm={() => command.send("DELETE pins/{id}", { id })}
          onCancel={() => showRemoval(false)}
        />
      ) : command.whyNotAllowed ? null : (
        <div className="flex flex-wrap gap-1">
          {monitor && !saving.whyNotAllowed
            ? silences.map(([label, spanMs]) => (
                <Pill key={label} tone="lilac" onClick={() => silence(spanMs)}>
                  {label}
                </Pill>
              ))
            : null}
          <Pill tone="slate" onClick={() => showRemoval(true)}>
            Remove the pin
          </Pill>
        </div>
      )}
      {command.refusal && !isRemoving ? (
        <Failure title="Not done">{command.refusal}</Failure>
      ) : null}
    </Panel>
  );
}
