import { reading } from "@/server/api/http/route";
import { openApiDocument } from "@/server/api/openapi/document";

export const GET = reading(({ engine }) => openApiDocument(engine.mesh().version));
