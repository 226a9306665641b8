import { z } from "zod";
import { isContainer } from "./json";

/**
 * How one JSON value differs from another. `[value]` replaces a value, `[]` removes a member, and
 * an object holds a patch for each changed member. An array's members are keyed by index.
 */
export type Patch = [] | [unknown] | { [member: string]: Patch };
export const Patch: z.ZodType<Patch> = z.lazy(() =>
  z.union([z.tuple([]), z.tuple([z.unknown()]), z.record(z.string(), Patch)]),
);

/** Null when the two values are equal. */
export function patchBetween(before: unknown, after: unknown): Patch | null {
  if (before === after) return null;
  if (!isContainer(before) || !isContainer(after) || Array.isArray(before) !== Array.isArray(after))
    return [after];

  const left = new Map<string, unknown>(Object.entries(before));
  const members: [string, Patch][] = [];
  for (const [name, value] of Object.entries(after)) {
    const patch = left.has(name) ? patchBetween(left.get(name), value) : ([value] satisfies Patch);
    if (patch) members.push([name, patch]);
    left.delete(name);
  }
  for (const name of left.keys()) members.push([name, []]);
  return members.length > 0 ? Object.fromEntries(members) : null;
}

/** Applies a patch. Unchanged parts keep their identity, so React does not redraw their panels. */
export function patched<T>(value: T, patch: Patch): T;
export function patched(value: unknown, patch: Patch): unknown {
  if (Array.isArray(patch)) return patch[0];
  const members = new Map<string, unknown>(isContainer(value) ? Object.entries(value) : []);
  for (const [name, change] of Object.entries(patch)) {
    if (Array.isArray(change) && change.length === 0) members.delete(name);
    else members.set(name, patched(members.get(name), change));
  }
  return Array.isArray(value) ? [...members.values()] : Object.fromEntries(members);
}
