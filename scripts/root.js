import { fileURLToPath } from "node:url";

/** The project's folder. A Node before 20.11 lacks `import.meta.dirname`, and must get to our message. */
export const root = fileURLToPath(new URL("..", import.meta.url));
