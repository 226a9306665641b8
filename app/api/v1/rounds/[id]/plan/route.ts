import { planning } from "@/server/api/http/command-routes";

export const GET = planning("rounds");
