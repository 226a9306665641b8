import type { Scene } from "@/demo/scene";

export type Happening = [at: number, play: (scene: Scene) => unknown];

/** Plays in order of time, up to the scene's present. */
export function playTimeline(present: Scene, happenings: Happening[]): void {
  const past = happenings.filter(([at]) => at <= present.now).sort(([a], [b]) => a - b);
  for (const [now, play] of past) play({ ...present, now });
}
