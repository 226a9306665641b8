import { Review } from "@/lib/lineage/model";
import { acting } from "@/server/api/http/route";

export const POST = acting<Review, unknown>(
  "researcher",
  Review,
  ({ bench, actor, reader, body }) => bench.reviews.give(actor, reader, body),
);
