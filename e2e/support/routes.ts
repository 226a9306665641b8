import { readdirSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { ROUTES } from "@/lib/routes/all";
import { methodAndPathOf } from "@/lib/routes/route";
import { root } from "@/scripts/root.js";

const pages = readdirSync(join(root, "app"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("page.tsx"))
  .map((file) =>
    dirname(sep + file)
      .replaceAll(sep, "/")
      .replace("[id]", "{id}"),
  );

/** Every page, and every route but the event stream, so that a new one is tested without being listed. */
export const ADDRESSES: [method: string, path: string][] = [
  ...pages.map((path): [string, string] => ["GET", path]),
  ...ROUTES.filter(([name]) => name !== "GET events").map(([name]) => methodAndPathOf(name)),
];
