import type { RunningCommands } from "@/server/commands/commands";
import type { Engine } from "@/server/queries/engine";
import type { ResearchTools } from "@/server/research/tools";
import type { Authenticator } from "./auth/authenticator";
import type { RateLimits } from "./auth/limits";

/** The services that handle requests. */
export interface Services {
  engine: Engine;
  commands: RunningCommands;
  research: ResearchTools;
  authenticator: Authenticator;
  limits: RateLimits;
  /** Aborted when the server begins to stop, which ends streams and waits. */
  closing: AbortController;
}

declare global {
  var compositor: Services | undefined;
}

/** Next bundles its pages apart from the server, so they reach it through a global. */
export function shareWithPages(instance: Services): void {
  globalThis.compositor = instance;
}

export function sharedServices(): Services {
  if (globalThis.compositor) return globalThis.compositor;
  throw new Error("The engine is not running: start Compositor with npm start, not with next.");
}
