import { reading } from "@/server/http/route";

export const GET = reading(({ ask }) => ask("calibration"));
