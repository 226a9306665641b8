import { planning } from "@/server/http/command-routes";

export const GET = planning("rounds");
