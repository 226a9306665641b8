import { constants, setPriority } from "node:os";
import { json } from "node:stream/consumers";
import { inspect } from "./inspect";
import { Inspection } from "./inspection";

// The child process that a server runs for levels 2 and 1. It reads its job from standard input.
try {
  setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
} catch {
  // The server already runs at a lower priority, which this process has inherited.
}
console.log(JSON.stringify(await inspect(Inspection.parse(await json(process.stdin)))));
