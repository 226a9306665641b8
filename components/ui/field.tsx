import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="flex min-w-0 flex-col gap-1">
      <span className="caps text-label text-lilac">{label}</span>
      {children}
    </label>
  );
}

// A phone zooms in on a field whose text is under 16 pixels.
const WELL = "bg-well px-4 placeholder:text-muted max-md:text-label";

export function TextField({
  label,
  className,
  ...props
}: ComponentProps<"input"> & { label: string }): ReactNode {
  return (
    <Labelled label={label}>
      <input className={clsx(WELL, "h-10 rounded-full", className)} {...props} />
    </Labelled>
  );
}

export function TextArea({
  label,
  ...props
}: ComponentProps<"textarea"> & { label: string }): ReactNode {
  return (
    <Labelled label={label}>
      <textarea rows={2} className={clsx(WELL, "resize-none rounded-2xl py-2")} {...props} />
    </Labelled>
  );
}

interface ChoiceProps<Value> {
  label: string;
  options: readonly (readonly [label: string, value: Value])[];
  value: Value;
  onChange: (value: Value) => void;
}

interface ChecksProps {
  label: string;
  options: readonly string[];
  values: readonly string[];
  onToggle: (option: string, checked: boolean) => void;
}

const OPTION =
  "key caps relative flex h-8 items-center px-3 text-label whitespace-nowrap -outline-offset-4 outline-black has-focus-visible:outline-2 touch:h-11 touch:min-w-11";
const OVER_OPTION = "absolute inset-0 size-full cursor-pointer opacity-0";

/** A group of checkboxes, drawn as segments. */
export function Checks({ label, options, values, onToggle }: ChecksProps): ReactNode {
  return (
    <fieldset>
      <legend className="caps mb-1 text-label text-lilac">{label}</legend>
      <div className="flex flex-wrap gap-1">
        {options.map((option) => (
          <label
            key={option}
            data-tone={values.includes(option) ? "ink" : "slate"}
            className={OPTION}
          >
            <input
              type="checkbox"
              className={OVER_OPTION}
              checked={values.includes(option)}
              onChange={({ target }) => onToggle(option, target.checked)}
            />
            {option}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** A group of radio buttons, drawn as segments. */
export function Choice<Value>({ label, options, value, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <fieldset>
      <legend className="caps mb-1 text-label text-lilac">{label}</legend>
      <div className="flex flex-wrap gap-1">
        {options.map(([text, option]) => (
          <label key={text} data-tone={option === value ? "ink" : "slate"} className={OPTION}>
            <input
              type="radio"
              name={label}
              className={OVER_OPTION}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
