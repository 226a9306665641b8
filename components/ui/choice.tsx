import type { ComponentProps, ReactNode } from "react";

function OptionGroup({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <fieldset>
      <legend className="caps mb-1 text-label text-lilac">{label}</legend>
      <div className="flex flex-wrap gap-1">{children}</div>
    </fieldset>
  );
}

/** A segment with an invisible checkbox or radio button laid over it. */
function Option({ children, ...input }: ComponentProps<"input">): ReactNode {
  return (
    <label
      data-tone={input.checked ? "ink" : "slate"}
      className="key caps relative flex h-8 items-center px-3 text-label whitespace-nowrap -outline-offset-4 outline-black has-focus-visible:outline-2 touch:h-11 touch:min-w-11"
    >
      <input {...input} className="absolute inset-0 size-full cursor-pointer opacity-0" />
      {children}
    </label>
  );
}

interface ChoiceProps<Value> {
  label: string;
  options: readonly (readonly [label: string, value: Value])[];
  value: Value;
  onChange: (value: Value) => void;
}

/** A group of radio buttons, drawn as segments. */
export function Choice<Value>({ label, options, value, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <OptionGroup label={label}>
      {options.map(([text, option]) => (
        <Option
          key={text}
          type="radio"
          name={label}
          checked={option === value}
          onChange={() => onChange(option)}
        >
          {text}
        </Option>
      ))}
    </OptionGroup>
  );
}

interface CheckboxesProps {
  label: string;
  options: readonly string[];
  values: readonly string[];
  onToggle: (option: string, checked: boolean) => void;
}

/** A group of checkboxes, drawn as segments. */
export function Checkboxes({ label, options, values, onToggle }: CheckboxesProps): ReactNode {
  return (
    <OptionGroup label={label}>
      {options.map((option) => (
        <Option
          key={option}
          type="checkbox"
          checked={values.includes(option)}
          onChange={({ target }) => onToggle(option, target.checked)}
        >
          {option}
        </Option>
      ))}
    </OptionGroup>
  );
}
