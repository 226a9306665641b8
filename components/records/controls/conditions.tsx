import type { ReactNode } from "react";
import { TextArea } from "@/components/ui/field";
import { Pill } from "@/components/ui/pill";

interface ConditionsFieldProps {
  /** Null until the operator asks for the field. */
  value: string | null;
  onChange: (value: string) => void;
}

export function ConditionsField({ value, onChange }: ConditionsFieldProps): ReactNode {
  if (value === null)
    return (
      <Pill tone="lilac" onClick={() => onChange("")} className="self-start">
        Only if…
      </Pill>
    );
  return (
    <TextArea
      autoFocus
      label="Conditions, which the agent must acknowledge"
      placeholder="One to a line"
      value={value}
      onChange={onChange}
    />
  );
}
