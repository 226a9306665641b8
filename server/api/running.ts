import type { Desk } from "@/server/commands/commands";
import type { Engine } from "@/server/queries/engine";
import type { Bench } from "@/server/research/tools";
import type { Gatekeeper } from "./auth/authenticator";
import type { Limits } from "./auth/limits";

/** All that answers requests. */
export interface Running {
  engine: Engine;
  desk: Desk;
  bench: Bench;
  gatekeeper: Gatekeeper;
  limits: Limits;
  /** Aborted when the server begins to stop, which ends streams and waits. */
  closing: AbortController;
}

declare global {
  var compositor: Running | undefined;
}

/** Next bundles its routes apart from the server, so they reach it through a global. */
export function share(instance: Running): void {
  globalThis.compositor = instance;
}

export function running(): Running {
  if (globalThis.compositor) return globalThis.compositor;
  throw new Error("The engine is not running: start Compositor with npm start, not with next.");
}
