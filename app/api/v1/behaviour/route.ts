import { reading } from "@/server/http/route";

export const GET = reading(({ askJson }) => askJson("behaviour"));
