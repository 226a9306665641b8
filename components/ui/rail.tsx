import clsx from "clsx";
import type { ReactNode } from "react";
import { Anchor } from "./anchor";
import type { Tone } from "./tone";

export interface RailBlock {
  label: string;
  href: string;
  tone: Tone;
  shortcut: string;
  current: boolean;
  badge?: ReactNode;
}

/** The navigation column at the left of the frame. On a phone it lies along the bottom. */
export function Rail({ label, blocks }: { label: string; blocks: RailBlock[] }): ReactNode {
  return (
    <nav
      aria-label={label}
      className="flex gap-1 max-md:fixed max-md:inset-x-2 max-md:bottom-2 max-md:h-12 md:min-h-0 md:flex-col"
    >
      {blocks.map((block) => (
        <Anchor
          key={block.href}
          href={block.href}
          data-tone={block.current ? "ink" : block.tone}
          aria-current={block.current ? "page" : undefined}
          aria-keyshortcuts={block.shortcut}
          className={clsx(
            "key caps relative flex items-end justify-end px-2 py-1.5 text-label whitespace-nowrap md:min-h-9 md:text-title",
            "max-md:flex-auto max-md:first:rounded-bl-(--outer) max-md:first:pl-4 max-md:last:rounded-r-full max-md:last:pr-4",
            "md:h-20 md:first:h-28",
          )}
        >
          <span aria-hidden className="absolute top-1 left-2 text-label max-md:hidden">
            {block.shortcut}
          </span>
          {block.label}
          {block.badge ? (
            <span className="absolute top-1 right-2 rounded-full bg-black px-2 text-label text-ink max-md:top-0.5 max-md:right-4 max-md:text-prose max-md:leading-4">
              {block.badge}
            </span>
          ) : null}
        </Anchor>
      ))}
    </nav>
  );
}
