import { fileURLToPath } from "node:url";

/** The project's folder. `import.meta.dirname` needs Node 20.11, and the floor is 20.9. */
export const root = fileURLToPath(new URL("..", import.meta.url));
