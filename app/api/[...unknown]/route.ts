import { Refusal } from "@/lib/refusal";
import { reading } from "@/server/http/route";

export const GET = reading(() => {
  throw new Refusal(404, "There is no such route.");
});
export const POST = GET;
