import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { root } from "@/scripts/root.js";

/** Every route and page in `app/`, so that a new one is walked without being listed here. */
export const ROUTES = readdirSync(join(root, "app"), { recursive: true, encoding: "utf8" })
  .filter((file) => /(route\.ts|page\.tsx)$/.test(file))
  .map((file) => ({
    path: `/${file.split(sep).slice(0, -1).join("/")}`,
    methods: file.endsWith(".tsx")
      ? ["GET"]
      : [...readFileSync(join(root, "app", file), "utf8").matchAll(/export const ([A-Z]+)\b/g)].map(
          ([, method]) => method,
        ),
  }));
