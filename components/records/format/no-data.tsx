import type { ReactNode } from "react";
import { useSeesAllTiers } from "@/components/records/live/provider";
import { Notice } from "@/components/ui/notice";

/** A note for an empty panel, shown to readers from whom some tiers are hidden. */
export function Withheld(): ReactNode {
  if (useSeesAllTiers()) return null;
  return (
    <p className="text-muted">You see only the public and shared tiers, so there may be more.</p>
  );
}

/** Says why a panel is empty. A reader who sees only some tiers is told that there may be more. */
export function NoData({
  title = "No data",
  children,
}: {
  title?: string;
  children: ReactNode;
}): ReactNode {
  // A title such as "Nothing has been sent" may be false where some records are withheld.
  const seesAllTiers = useSeesAllTiers();
  return (
    <Notice title={seesAllTiers ? title : "No data"}>
      {children}
      <Withheld />
    </Notice>
  );
}
