"use client";

import type { ReactNode } from "react";
import { Failure } from "@/components/ui/notice";

export default function ViewFailure({
  error,
  reset,
}: {
  error: Error;
  reset: () => void;
}): ReactNode {
  return (
    <Failure title="This view failed" onRetry={reset}>
      {error.message}
    </Failure>
  );
}
