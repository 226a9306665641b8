import { expect } from "@playwright/test";
import type { Compositor } from "./compositor";

export const TOKEN = "the-token-of-a-colleague-who-also-operates";

/** The server's environment that lets the colleague in. */
export const env = { COMPOSITOR_TOKEN: TOKEN };

/** Gives a command as a second operator. It must succeed, and its status is returned. */
export async function colleague({ url }: Compositor, path: string, body: unknown): Promise<number> {
  const response = await fetch(`${url}/api/v1/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  expect(response.ok, await response.text()).toBe(true);
  return response.status;
}
