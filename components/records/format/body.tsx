import clsx from "clsx";
import type { ReactNode } from "react";
import type { Json } from "@/lib/model/base";
import { inWords, valueInWords } from "@/lib/text/words";
import { Markdown } from "./markdown";

const DEEPEST = 6;
const SHORT = 72;

function isShort(value: Json): boolean {
  if (typeof value === "string") return value.length <= SHORT && !value.includes("\n");
  return value === null || typeof value !== "object";
}

/** Only a plain snake_case name is restyled. Any other could carry content, and is kept as is. */
function isPlainName(key: string): boolean {
  return key.length <= SHORT && /^[a-z]+(_[a-z]+)*$/.test(key);
}

/** A JSON body as prose: keys become headings, arrays become lists, and strings are Markdown. */
export function Body({ value, depth = 0 }: { value: Json; depth?: number }): ReactNode {
  if (typeof value === "string") return <Markdown text={value} />;
  if (value === null || typeof value !== "object") {
    return <p className="leading-6">{valueInWords(value)}</p>;
  }
  if (Object.keys(value).length === 0) return <p className="leading-6 text-muted">none</p>;
  if (depth >= DEEPEST) return <p className="font-mono wrap-anywhere">{JSON.stringify(value)}</p>;

  if (Array.isArray(value)) {
    const nested = value.some((item) => item !== null && typeof item === "object");
    return (
      <ul className={nested ? "space-y-3" : "list-disc space-y-1 pl-5 marker:text-slate"}>
        {value.map((item, index) => (
          <li key={index} className={clsx(nested && "border-l-4 border-rule pl-3")}>
            <Body value={item} depth={depth + 1} />
          </li>
        ))}
      </ul>
    );
  }

  return (
    <dl className={depth === 0 ? "space-y-4" : "space-y-2"}>
      {Object.entries(value).map(([key, part]) => {
        const group = part !== null && typeof part === "object" && !Array.isArray(part);
        return (
          <div key={key} className={clsx(isShort(part) && "flex flex-wrap gap-x-3")}>
            <dt
              className={clsx(
                "leading-6 wrap-anywhere",
                isPlainName(key) && "caps text-label",
                depth ? "text-lilac" : "text-sand",
              )}
            >
              {isPlainName(key) ? inWords(key) : key}
            </dt>
            <dd className={clsx("min-w-0", group && "mt-1 pl-3")}>
              <Body value={part} depth={depth + 1} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
