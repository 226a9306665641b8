import type { Random } from "@/demo/random";
import { census } from "./census";
import { diving } from "./diving";
import { housekeeping } from "./housekeeping";
import type { Script } from "./line";
import { listening } from "./listening";

const WORK = [listening, diving, census, housekeeping];

export const ROUTINE_SESSIONS = WORK.map(({ session }) => session.name);

/** Returns one script for each routine, with random details. */
export function routineScripts(random: Random): Script[] {
  return WORK.flatMap(({ routines }) => routines.map((routine) => routine(random)));
}
