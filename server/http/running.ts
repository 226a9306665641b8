import type { Engine } from "@/server/engine/engine";

declare global {
  var compositorEngine: Engine | undefined;
}

/** Next bundles its routes apart from the server, so the engine reaches them through a global. */
export function shareEngine(engine: Engine): void {
  globalThis.compositorEngine = engine;
}

export function runningEngine(): Engine {
  if (globalThis.compositorEngine) return globalThis.compositorEngine;
  throw new Error("The engine is not running: start Compositor with npm start, not with next.");
}
