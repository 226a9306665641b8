import { Refusal } from "@/lib/errors/refusal";
import { reading } from "@/server/api/http/route";

export const GET = reading(() => {
  throw new Refusal(404, "There is no such route.");
});
export const POST = GET;
