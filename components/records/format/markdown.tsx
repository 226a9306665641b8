import type { Nodes } from "mdast";
import { Fragment, memo, type ReactNode } from "react";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { revealInvisible } from "@/lib/text/invisible";
import { LONGEST_DRAWN, LongText } from "./long-text";

const parser = unified().use(remarkParse).use(remarkGfm, { singleTilde: false });

/** Deeper nesting is left as plain text, since each level indents it further off the screen. */
const DEEPEST = 12;

function rangeOf({ position }: Nodes): [start: number, end: number] | null {
  const start = position?.start.offset;
  const end = position?.end.offset;
  return start === undefined || end === undefined ? null : [start, end];
}

/**
 * Renders the source from `start` to `end`: the node's styled children, and the syntax between
 * them.
 */
function contentsOf(
  source: string,
  node: Nodes,
  start: number,
  end: number,
  depth: number,
): ReactNode {
  const children: Nodes[] = "children" in node && depth < DEEPEST ? node.children : [];
  const parts: ReactNode[] = [];
  let done = start;

  function addSyntax(until: number): void {
    const text = source.slice(done, until);
    const isSyntax = children.length > 0 && /^[\s#*_>|:+-]*$/.test(text);
    if (text === "") return;
    parts.push(
      <span
        key={`before ${until}`}
        className={/^[ \t\n]+$/.test(text) ? "blank" : isSyntax ? "syntax" : undefined}
      >
        {text}
      </span>,
    );
  }

  for (const child of children) {
    const [from, to] = rangeOf(child) ?? [-1, -1];
    if (from < done || to > end || from === to) continue;
    addSyntax(from);
    const contents = contentsOf(source, child, from, to, depth + 1);
    parts.push(
      <Fragment key={from}>
        {styled(child, contents, source.slice(Math.max(0, from - 1), from + 1))}
      </Fragment>,
    );
    done = to;
  }
  addSyntax(end);
  return parts;
}

/** `opening` is two characters of the source: the one before the node, and the node's first. */
function styled(node: Nodes, contents: ReactNode, opening: string): ReactNode {
  // In `__pycache__` and `a*b + c*d` the marks are not meant as emphasis.
  const emphatic = /^[^\p{L}\p{N})]?\*$/u.test(opening);
  switch (node.type) {
    case "heading":
      return <h4>{contents}</h4>;
    case "strong":
      return emphatic ? <strong>{contents}</strong> : contents;
    case "emphasis":
      return emphatic ? <em>{contents}</em> : contents;
    case "inlineCode":
      return <code>{contents}</code>;
    case "code":
      return <pre>{contents}</pre>;
    case "link":
      return /^https?:\/\//i.test(node.url) ? (
        <a href={node.url} target="_blank" rel="noreferrer">
          {contents}
        </a>
      ) : (
        contents
      );
    case "table": {
      const gridTemplateColumns = `repeat(${Math.min(node.align?.length ?? 1, 8)}, minmax(0, auto))`;
      return (
        <div data-node="table" style={{ gridTemplateColumns }}>
          {contents}
        </div>
      );
    }
    case "text":
      return contents;
    default:
      return <span data-node={node.type}>{contents}</span>;
  }
}

/**
 * An agent's text. Markdown only chooses its styles: every character is drawn from the source, in
 * order, so no link target, comment or star is lost. HTML stays text, and no image is loaded.
 */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  // Parsing is slower than linear on some input.
  if (text.length > LONGEST_DRAWN) {
    return (
      <div className="min-w-0 leading-6">
        <LongText text={text} />
      </div>
    );
  }
  // The parser would drop a leading byte order mark, and every offset would then be one short.
  const source = text.replaceAll("\r\n", "\n").replace(/^\ufeff/, revealInvisible);
  return (
    <div className="markdown min-w-0">
      {contentsOf(source, treeOf(source), 0, source.length, 0)}
    </div>
  );
});

/** Thousands of nested quotes or brackets overflow the parser's stack. They are then plain text. */
function treeOf(text: string): Nodes {
  try {
    return parser.parse(text);
  } catch {
    return { type: "text", value: text };
  }
}
