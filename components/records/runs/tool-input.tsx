import clsx from "clsx";
import { diffLines } from "diff";
import { Fragment, type ReactNode } from "react";
import { LongText } from "@/components/records/format/long-text";
import type { Json } from "@/lib/model/base";
import { inWords } from "@/lib/text/words";

const CHANGES = {
  added: { sign: "+", className: "text-good" },
  removed: { sign: "-", className: "text-rose" },
  kept: { sign: " ", className: "text-muted" },
};

const WELL = "rounded-lg bg-well p-2 font-mono";

function Diff({ before, after }: { before: string; after: string }): ReactNode {
  // Comparing two long texts can take minutes. Past the limit, each is shown whole.
  const parts = diffLines(before, after, { maxEditLength: 1000, ignoreNewlineAtEof: true }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return (
    <pre aria-label="Changes" className={WELL}>
      {parts.map(({ value, added, removed }, place) => {
        const { sign, className } = CHANGES[added ? "added" : removed ? "removed" : "kept"];
        return (
          <span key={place} className={clsx("block", className)}>
            <LongText text={value.replace(/\n$/, "").replace(/^/gm, `${sign} `)} />
          </span>
        );
      })}
    </pre>
  );
}

/** All of a tool call's input. What it writes or replaces in a file is drawn as a diff. */
export function ToolInput({ input }: { input: Record<string, Json> }): ReactNode {
  const { old_string: before = "", new_string: replacement, content } = input;
  const after = "file_path" in input ? (replacement ?? content) : undefined;
  const isEdit = typeof before === "string" && typeof after === "string";
  const drawn = !isEdit ? [] : ["old_string", replacement === undefined ? "content" : "new_string"];
  const fields = Object.entries(input).filter(([name]) => !drawn.includes(name));
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <dl className="grid grid-cols-1 gap-x-3 gap-y-1 md:grid-cols-[auto_minmax(0,1fr)] md:items-baseline">
        {fields.map(([name, value]) => (
          <Fragment key={name}>
            <dt className="caption">{inWords(name)}</dt>
            <dd className={WELL}>
              <LongText text={typeof value === "string" ? value : JSON.stringify(value, null, 2)} />
            </dd>
          </Fragment>
        ))}
      </dl>
      {isEdit ? <Diff before={before} after={after} /> : null}
    </div>
  );
}
