import { acting } from "@/server/api/http/route";
import { scoreText, ScoringBody, textToScore } from "@/server/research/psq-service";

export const POST = acting("operator", ScoringBody, ({ engine, reader, body }) =>
  scoreText(engine.settings.psqUrl, textToScore(reader, body)),
);
