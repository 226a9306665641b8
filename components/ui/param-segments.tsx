import type { ReactNode } from "react";
import { useAddress } from "./address";
import { SegmentLink } from "./segment";
import type { Tone } from "./tone";

interface ParamSegmentsProps {
  name: string;
  values: readonly string[];
  current: string;
  tone?: Tone;
}

/** A segment for each value that one parameter of the address can take. */
export function ParamSegments({ name, values, current, tone }: ParamSegmentsProps): ReactNode {
  const { hrefWith } = useAddress();
  return values.map((value) => (
    <SegmentLink
      key={value}
      tone={tone ?? "slate"}
      current={value === current}
      href={hrefWith({ [name]: value })}
      className="max-md:px-2"
    >
      {value}
    </SegmentLink>
  ));
}
