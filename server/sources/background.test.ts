import { expect, test } from "vitest";
import { backgroundTurn, rereadTurn } from "./background";

test("background work gets as many turns as twenty busy sources together", async () => {
  let [reads, slices] = [0, 0];
  async function keepReading() {
    for (; reads < 200; reads++) await rereadTurn();
  }
  async function keepWorking() {
    for (; reads < 200; slices++) await backgroundTurn({ eager: false });
  }
  await Promise.all([...Array.from({ length: 20 }, keepReading), keepWorking()]);
  expect(slices).toBeGreaterThan(190);
});
