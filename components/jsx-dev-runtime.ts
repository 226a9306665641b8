// In development, JSX compiles to calls of this module instead of `jsx-runtime.ts`.
import type { ElementType, Key, ReactElement } from "react";
import * as react from "react/jsx-dev-runtime";
import { type ElementProps, revealed } from "./reveal";

export { Fragment } from "react/jsx-dev-runtime";

export function jsxDEV(
  type: ElementType,
  props: ElementProps,
  key: Key | undefined,
  isStatic: boolean,
): ReactElement {
  return react.jsxDEV(type, revealed(type, props), key, isStatic);
}
