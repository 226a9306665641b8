import { Refusal } from "@/lib/errors/refusal";
import type { Kind, RecordOf } from "@/lib/model/record";
import { byId } from "@/server/index/select";
import type { Engine } from "@/server/queries/engine";

/** The record that a command has just made or changed, once the index shows it. */
export async function recorded<K extends Kind>(
  engine: Engine,
  kind: K,
  id: string,
): Promise<RecordOf<K>> {
  await engine.catchUp();
  const record = byId(engine.views.full.reader, kind, id);
  if (record) return record;
  throw new Refusal(503, `It is recorded as ${id}, but the index is behind. Do not send it again.`);
}
