// Next runs this file in the browser before any page.
import { config } from "zod";

// The pages' security policy forbids eval, and Firefox reports Zod's test for it as an error.
config({ jitless: true });
