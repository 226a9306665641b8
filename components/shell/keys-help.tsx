import type { ReactNode } from "react";
import { Sheet } from "@/components/lcars/sheet";
import { KEYS } from "./use-keys";

export function KeysHelp({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Sheet title="Keys" tone="blue" place="centre" onClose={onClose}>
      <dl className="grid gap-x-6 gap-y-2 py-3 md:grid-cols-2">
        {KEYS.map(([keys, does]) => (
          <div key={keys} className="flex items-center gap-3">
            <dt className="caps w-20 flex-none rounded-l-full bg-lilac px-2 py-1 text-right text-label text-black">
              {keys}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Sheet>
  );
}
