import { pathAndCauseOf } from "@/server/platform/errors";
import { compositorProgram } from "./program";

compositorProgram()
  .parseAsync()
  .catch((error: unknown) => {
    console.error(`compositor: ${pathAndCauseOf(error)}`);
    process.exit(1);
  });
