import clsx from "clsx";
import { type ComponentProps, type ReactNode, useId } from "react";

/** A form that calls `onSubmit` instead of loading a page. */
export function Form({
  onSubmit,
  ...props
}: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => unknown }): ReactNode {
  return (
    <form
      {...props}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}

function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="flex min-w-0 flex-col gap-1">
      <span className="caps text-label text-lilac">{label}</span>
      {children}
    </label>
  );
}

const FIELD = "bg-well px-4 placeholder:text-muted";

type FieldProps<Tag extends "input" | "textarea"> = Omit<ComponentProps<Tag>, "onChange"> & {
  label: string;
  onChange?: (text: string) => void;
};

export function TextField({
  label,
  onChange,
  suggestions,
  className,
  ...props
}: FieldProps<"input"> & { suggestions?: string[] }): ReactNode {
  const listId = useId();
  return (
    <>
      <Labelled label={label}>
        <input
          {...props}
          list={suggestions && listId}
          onChange={({ target }) => onChange?.(target.value)}
          className={clsx(FIELD, "h-10 rounded-full", className)}
        />
      </Labelled>
      {suggestions ? (
        <datalist id={listId}>
          {suggestions.map((text) => (
            <option key={text} value={text}>
              {text}
            </option>
          ))}
        </datalist>
      ) : null}
    </>
  );
}

export function TextArea({ label, onChange, ...props }: FieldProps<"textarea">): ReactNode {
  return (
    <Labelled label={label}>
      <textarea
        rows={2}
        {...props}
        onChange={({ target }) => onChange?.(target.value)}
        className={clsx(FIELD, "resize-none rounded-2xl py-2")}
      />
    </Labelled>
  );
}

/** A field that shares a row with a button, and shows its label as its placeholder. */
export function InlineField({ label, onChange, ...props }: FieldProps<"input">): ReactNode {
  return (
    <input
      {...props}
      aria-label={label}
      placeholder={label}
      onChange={({ target }) => onChange?.(target.value)}
      className="h-8 w-0 flex-1 rounded-full bg-well px-4 placeholder:text-muted"
    />
  );
}

/** Returns a function that gives the props which connect a field to one of a form's texts. */
export function fieldPropsOf<Name extends string>(
  typed: Record<Name, string>,
  setTyped: (typed: Record<Name, string>) => void,
): (name: Name) => { value: string; onChange: (text: string) => void } {
  return (name) => ({
    value: typed[name],
    onChange: (text) => setTyped({ ...typed, [name]: text }),
  });
}
