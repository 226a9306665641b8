import { type ReactNode, useEffect, useState } from "react";
import { TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { permalink } from "@/components/ui/permalink";
import { Sheet } from "@/components/ui/sheet";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

async function copy(text: string): Promise<string> {
  try {
    await navigator.clipboard.writeText(text);
    return "Copied. It opens this view, with its filters and its open record.";
  } catch {
    // Browsers have no clipboard API over plain HTTP.
    return "This browser does not let the page copy. The link is selected, for you to copy.";
  }
}

/** Copies a link to exactly this view, and shows it. */
export function LinkSheet({ onClose }: { onClose: () => void }): ReactNode {
  const [link] = useState(permalink);
  const [outcome, setOutcome] = useState("Copying…");
  useEffect(() => void copy(link).then(setOutcome), [link]);
  return (
    <Sheet title="Link" tone="peach" place="centre" onClose={onClose}>
      <div className="flex flex-col gap-3 py-3">
        <TextField
          readOnly
          label="This view"
          value={link}
          onFocus={({ target }) => target.select()}
        />
        <p role="status">{outcome}</p>
        {LOOPBACK.test(location.hostname) ? (
          <Notice title="It works only on this machine" tone="warn">
            For others to reach it, start Compositor with{" "}
            <code className="whitespace-nowrap">--host</code>, or behind a proxy with{" "}
            <code className="whitespace-nowrap">--allow-host</code>. They see what their own role
            allows.
          </Notice>
        ) : (
          <p className="text-muted">
            It holds no credential. Others see what their own role allows.
          </p>
        )}
      </div>
    </Sheet>
  );
}
