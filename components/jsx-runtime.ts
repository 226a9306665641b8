// All JSX compiles to calls of this module, which `jsxImportSource` in tsconfig.json names.
import type { ElementType, Key, ReactElement } from "react";
import * as react from "react/jsx-runtime";
import { type ElementProps, revealed } from "./reveal";

export { Fragment, type JSX } from "react/jsx-runtime";

export function jsx(type: ElementType, props: ElementProps, key?: Key): ReactElement {
  return react.jsx(type, revealed(type, props), key);
}

export function jsxs(type: ElementType, props: ElementProps, key?: Key): ReactElement {
  return react.jsxs(type, revealed(type, props), key);
}
