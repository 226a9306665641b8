import { acting } from "@/server/http/route";
import { scoreText, ScoringBody, textToScore } from "@/server/psq-service";

export const POST = acting("operator", ScoringBody, ({ engine, reader, body }) =>
  scoreText(engine.settings.psqUrl, textToScore(reader, body)),
);
