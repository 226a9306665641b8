import type { ReactNode } from "react";
import { Failure, Loading } from "@/components/lcars/notice";
import type { Trouble } from "./api";

/** Stands in for an answer that has not come. */
export function Unread({ trouble }: { trouble: Trouble | null }): ReactNode {
  return trouble ? <Failure title="Not read">{trouble.message}</Failure> : <Loading />;
}
