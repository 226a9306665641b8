import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

/** Parsing is slower than linear on some input, and the text is an agent's. */
const LONGEST_PARSED = 50_000;

const components: Components = {
  h1: "h4",
  h2: "h4",
  h3: "h4",
  h5: "h4",
  h6: "h4",
  // Loading an image would tell its host that the operator is reading.
  img: ({ alt }) => <span className="text-muted">[image{alt ? `: ${alt}` : ""}]</span>,
  a: ({ href, children }) =>
    href && /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
};

/** An agent's text. HTML in it stays text. */
export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown min-w-0">
      {text.length > LONGEST_PARSED ? (
        <p>{text}</p>
      ) : (
        <ReactMarkdown
          remarkPlugins={[[remarkGfm, { singleTilde: false }]]}
          components={components}
        >
          {text}
        </ReactMarkdown>
      )}
    </div>
  );
}
