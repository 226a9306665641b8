import { reading } from "@/server/http/route";

export const GET = reading(({ channel }) => channel.snapshot());
