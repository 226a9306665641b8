import type { ReactNode } from "react";
import { Choice } from "@/components/ui/choice";
import { useDisplay } from "@/components/ui/display/document";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { Sheet } from "@/components/ui/sheet";
import { store, useStored } from "@/components/ui/storage";
import { NO_SINGLE_KEYS } from "@/components/ui/use-key-down";
import { KEYS } from "./use-keys";

const ON_OR_OFF = [
  ["On", true],
  ["Off", false],
] as const;

interface OptionsSheetProps {
  onCopyLink: () => void;
  onClose: () => void;
}

export function OptionsSheet({ onCopyLink, onClose }: OptionsSheetProps): ReactNode {
  const { wall, highContrast, toggleWall, toggleContrast } = useDisplay();
  const singleKeys = !useStored(NO_SINGLE_KEYS);
  return (
    <Sheet title="Options" tone="blue" place="centre" onClose={onClose}>
      <div className="flex flex-col gap-6 py-3">
        <div className="flex flex-wrap items-end gap-x-6 gap-y-3">
          <Choice
            label="High contrast"
            options={ON_OR_OFF}
            value={highContrast}
            onChange={toggleContrast}
          />
          <Choice label="Wall display" options={ON_OR_OFF} value={wall} onChange={toggleWall} />
          <Choice
            label="Single keys"
            options={ON_OR_OFF}
            value={singleKeys}
            onChange={(on) => store(NO_SINGLE_KEYS, on ? null : "true")}
          />
          <Pill tone="peach" onClick={onCopyLink} className="md:ml-auto">
            Copy link
          </Pill>
        </div>
        <Panel title="Keys" tone="lilac">
          <dl className="grid gap-x-6 gap-y-1 md:grid-cols-2">
            {KEYS.map(([keys, does]) => (
              <div key={keys} className="flex items-center gap-3">
                <dt className="caps w-20 flex-none rounded-l-full bg-tone px-2 py-1 text-right text-label text-black">
                  {keys}
                </dt>
                <dd>{does}</dd>
              </div>
            ))}
          </dl>
        </Panel>
      </div>
    </Sheet>
  );
}
