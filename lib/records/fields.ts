import type { z } from "zod";
import { type Kind, MeshRecord } from "@/lib/model/record";

/** A kind's fields with their schemas: those that name a record, its own, then the other common ones. */
export function fieldsOf(kind: Kind): [name: string, schema: z.ZodType][] {
  const shape = MeshRecord.options.find((each) => each.shape.kind.value === kind)?.shape ?? {};
  const rank = (name: string): number =>
    Number(/^(dateOnly|tier|origins|facets|caveats)$/.test(name));
  return Object.entries<z.ZodType>(shape).sort(([a], [b]) => rank(a) - rank(b));
}
