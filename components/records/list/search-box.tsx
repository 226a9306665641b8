import { type ReactNode, useEffect, useRef } from "react";
import { useDebouncedCallback } from "use-debounce";

const DEBOUNCE_MS = 200;

interface SearchBoxProps {
  label: string;
  value: string;
  onSearch: (text: string) => void;
}

/** The input is uncontrolled, since the address lags behind the typing and would undo letters. */
export function SearchBox({ label, value, onSearch }: SearchBoxProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const sent = useRef(value);
  const search = useDebouncedCallback((text: string) => {
    sent.current = text;
    onSearch(text);
  }, DEBOUNCE_MS);

  useEffect(() => {
    if (!input.current || value === sent.current) return;
    sent.current = value;
    input.current.value = value;
  }, [value]);

  return (
    <input
      ref={input}
      type="search"
      aria-label={label}
      placeholder="Search"
      defaultValue={value}
      onChange={({ target }) => search(target.value)}
      className="h-8 w-0 min-w-16 flex-1 rounded-l-full bg-well px-4 placeholder:text-muted"
    />
  );
}
