import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { HiddenText } from "@/lib/text/hidden-kinds";

const WORDS: Record<HiddenText, string> = {
  direction: "characters that change the direction of text",
  invisible: "invisible characters",
  "link-target": "the target of a link",
  "link-definition": "a link definition",
  html: "an HTML comment or tag",
  "dropped-markdown": "words that Markdown would drop",
  "repeated-field": "two fields of one name, of which only the raw view shows both",
};

const LIST = new Intl.ListFormat("en");

export function HiddenTextWarning({ kinds }: { kinds: HiddenText[] }): ReactNode {
  const found = HiddenText.options.filter((kind) => kinds.includes(kind));
  if (found.length === 0) return null;
  return (
    <Notice role="note" title="Hidden text" tone="warn">
      It holds {LIST.format(found.map((kind) => WORDS[kind]))}. An agent reads these, though a
      person would not usually see them, so they are written out below in their stored order.
    </Notice>
  );
}
