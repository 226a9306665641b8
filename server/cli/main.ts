import { causeOf } from "@/server/platform/errors";
import { compositorProgram } from "./program";

compositorProgram()
  .parseAsync()
  .catch((error: unknown) => {
    console.error(`compositor: ${causeOf(error)}`);
    process.exit(1);
  });
