import type { ReactNode } from "react";
import { type Edits, useAddress } from "./address";
import { SegmentLink } from "./segment";

interface ParamSegmentsProps {
  name: string;
  values: readonly string[];
  current: string | null;
  /** Other parameters that a choice changes too. */
  also?: Edits;
}

/** A segment for each value that one parameter of the address can take. */
export function ParamSegments({ name, values, current, also }: ParamSegmentsProps): ReactNode {
  const { hrefWith } = useAddress();
  return values.map((value) => (
    <SegmentLink
      key={value}
      current={value === current}
      href={hrefWith({ [name]: value, ...also })}
      className="max-md:px-2"
    >
      {value}
    </SegmentLink>
  ));
}
