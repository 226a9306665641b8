import { type ReactNode, useState } from "react";
import { Pill } from "./pill";

/** Lines to type into a shell, with a button that copies them. */
export function ShellCommands({ lines }: { lines: string[] }): ReactNode {
  const [outcome, setOutcome] = useState("Copy");
  const text = lines.join("\n");
  // The clipboard is missing on a page that is served without TLS from another machine.
  const copy = async (): Promise<void> => navigator.clipboard.writeText(text);
  return (
    <div className="flex items-start gap-2">
      <pre className="min-w-0 flex-1 bg-well px-3 py-1.5 whitespace-pre-wrap select-all">
        {text.split(/(\s)/).map((word, place) => (
          // A line may break only between words, or a flag would be read as two.
          <span
            key={place}
            className={word.trim() ? "inline-block max-w-full wrap-anywhere" : undefined}
          >
            {word}
          </span>
        ))}
      </pre>
      <Pill
        tone="slate"
        onClick={() =>
          void copy().then(
            () => setOutcome("Copied"),
            () => setOutcome("Select it"),
          )
        }
        className="w-20"
      >
        {outcome}
      </Pill>
    </div>
  );
}
