import { reading } from "@/server/http/route";
import { openApiDocument } from "@/server/openapi/document";

export const GET = reading(({ engine }) => openApiDocument(engine.mesh().version));
