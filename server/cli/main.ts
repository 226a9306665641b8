import { causeOf } from "@/server/failure";
import { compositorProgram } from "./program";

compositorProgram()
  .parseAsync()
  .catch((error: unknown) => {
    console.error(`compositor: ${causeOf(error)}`);
    process.exit(1);
  });
