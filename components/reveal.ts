import { createElement, type ElementType, Fragment } from "react";
import { BEYOND_ASCII, REVEALED, revealInvisible } from "@/lib/text/invisible";

export interface ElementProps {
  children?: unknown;
  title?: unknown;
}

/** These elements cannot hold a `<mark>`. */
const TEXT_ONLY = new Set(["option", "text", "textarea", "title", "tspan"]);
const MARK = "bg-well font-mono font-normal text-warn normal-case";

/**
 * Returns an element's props with each invisible character of its text and its tooltip written out,
 * so that an agent can hide nothing from a reader. Every element passes through here, by way of
 * `jsx-runtime.ts`.
 */
export function revealed(type: ElementType, props: ElementProps): ElementProps {
  const { children, title } = props;
  if (isAscii(children) && isAscii(title)) return props;
  // A component may need its children to be strings. They are marked when it draws them.
  const canMark = type === Fragment || (typeof type === "string" && !TEXT_ONLY.has(type));
  return {
    ...props,
    ...(typeof title === "string" && { title: revealInvisible(title) }),
    ...(children !== undefined && { children: revealedChild(children, canMark) }),
  };
}

function isAscii(child: unknown): boolean {
  if (typeof child === "string") return !BEYOND_ASCII.test(child);
  return !Array.isArray(child) || child.every(isAscii);
}

function revealedChild(child: unknown, canMark: boolean): unknown {
  if (Array.isArray(child)) return child.map((each) => revealedChild(each, canMark));
  if (typeof child !== "string") return child;
  const text = revealInvisible(child);
  if (!canMark || !REVEALED.test(text)) return text;
  // Splitting by a pattern with one group puts its matches at the odd indexes.
  const parts = text
    .split(REVEALED)
    .map((part, place) =>
      place % 2 === 0 ? part : createElement("mark", { key: place, className: MARK }, part),
    );
  // The span keeps the text in one piece inside a flex box, and the array gives its key a scope.
  return [createElement("span", { key: "revealed" }, parts)];
}
