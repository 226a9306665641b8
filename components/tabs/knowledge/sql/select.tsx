import type { ReactNode } from "react";

export const FIELD_NAME =
  "caps flex flex-none items-center rounded-l-full bg-slate pr-2 pl-4 text-label text-black";

interface SelectProps {
  label: string;
  value: string;
  options: [value: string, text: string][];
  onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: SelectProps): ReactNode {
  return (
    <label className="relative flex h-8 touch:h-11 max-w-full min-w-0 max-md:w-full">
      <span className={FIELD_NAME}>{label}</span>
      <select
        value={value}
        onChange={({ target }) => onChange(target.value)}
        className="min-w-0 grow cursor-pointer appearance-none truncate rounded-none bg-well pr-8 pl-2"
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      {/* The browser's own arrow goes with its native look, so this triangle replaces it. */}
      <span className="pointer-events-none absolute right-3 self-center border-x-5 border-t-6 border-x-transparent border-t-slate" />
    </label>
  );
}
