import type { ReactNode } from "react";
import { Flyout } from "@/components/ui/flyout";
import { labelOf } from "@/lib/text/words";
import { definitionOf } from "./glossary";

/** A field's label, which explains itself when it is jargon. */
export function Term({ field }: { field: string }): ReactNode {
  const label = labelOf(field);
  const definition = definitionOf(field);
  if (!definition) return label;
  return (
    <Flyout
      label={label}
      trigger={
        <button
          type="button"
          className="caps cursor-help text-left underline decoration-slate decoration-dotted underline-offset-2"
        >
          {label}
        </button>
      }
    >
      {definition}
    </Flyout>
  );
}
