import { reading } from "@/server/api/http/route";

export const GET = reading(({ ask }) => ask("calibration"));
