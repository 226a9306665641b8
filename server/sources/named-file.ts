import { basename, dirname } from "node:path";
import { coalesce } from "@/server/coalesce";
import { causeOf } from "@/server/failure";
import type { Fact, Part, RunningSource, SourceContext } from "./batch";
import { amendment, replacement, trouble } from "./diff";
import { sourceFact } from "./notices";
import { changedWithin, stampOf, TICK_MS } from "./stamp";
import { watchFolders } from "./watch";

const GATHER_MS = 100;

/** Follows a file that was named on the command line. It is read whole at each change, so it may also be cut or replaced. */
export function followNamedFile(
  root: string,
  file: string,
  read: (part: Part) => Fact[],
  { ledger, emit }: SourceContext,
): RunningSource {
  const part: Part = {
    root,
    folder: dirname(file),
    owner: null,
    path: basename(file),
    table: null,
  };
  let stopped = false;

  function status(state: "current" | "failing", modified: Date | null): Fact {
    return sourceFact(part, modified, { type: "files", state, parts: 1, schemaVersion: null });
  }

  const sync = coalesce(() => {
    if (stopped) return;
    watch.add(part.folder);
    try {
      const stamp = stampOf(file);
      if (stamp && stamp.text === ledger.find(part)?.stamp) return;
      const settled = stamp && !changedWithin(stamp, TICK_MS) ? stamp.text : "";
      const facts = read(part);
      emit([
        {
          ...replacement(ledger, part, [...facts, status("current", stamp?.modified ?? null)]),
          stamp: settled,
        },
      ]);
    } catch (error) {
      const problem = trouble(ledger, part, "source", `Unreadable: ${causeOf(error)}.`);
      emit([
        problem,
        { ...amendment(ledger, part, [status("failing", null)]), failed: true, stamp: "" },
      ]);
    }
  }, GATHER_MS);

  const watch = watchFolders((_, name) => {
    if (name === null || name === part.path) void sync();
  });

  return {
    firstRead: sync(),
    poll: () => void sync(),
    stop() {
      stopped = true;
      watch.close();
    },
  };
}
