import { z } from "zod";
import { ScoringBody } from "@/lib/companions/psq";
import { LINEAGE_FORMATS } from "@/lib/lineage/formats/formats";
import { DecisionRisk, Lineage, Review, SignedReview } from "@/lib/lineage/model";
import { PsqProfile } from "@/lib/model/kinds/psq-scores";
import {
  ListedQuery,
  SavedQuery,
  SaveQueryBody,
  SqlExportRequest,
  SqlRequest,
  SqlResult,
  SqlTable,
  WatchedDatabase,
} from "@/lib/sql/model";
import { itemsOf, type Routes, ROW_FILE } from "./route";

export const RESEARCH_ROUTES = {
  "GET lineage": {
    summary: "A decision's lineage, or the whole graph",
    query: ["decision", "agent"],
    answer: Lineage,
  },
  "GET lineage/ranking": {
    summary: "Decisions by how much rests on unverified ground",
    query: ["limit"],
    answer: itemsOf(DecisionRisk),
  },
  "GET lineage/export": {
    summary: "Download a lineage",
    query: ["decision", "agent", "format"],
    answer: { media: Object.values(LINEAGE_FORMATS).map(({ type }) => type) },
  },
  "POST lineage/reviews": {
    summary: "Review a link, or a tie to a message",
    access: "researcher",
    body: Review,
    answer: SignedReview,
  },
  "POST sql": {
    summary: "Run a read-only query",
    access: "private",
    body: SqlRequest,
    answer: SqlResult,
  },
  "POST sql/export": {
    summary: "Download a query's rows",
    access: "private",
    body: SqlExportRequest,
    answer: ROW_FILE,
  },
  "GET sql/databases": {
    summary: "The databases that can be queried",
    access: "private",
    answer: itemsOf(WatchedDatabase),
  },
  "GET sql/schema": {
    summary: "Tables and their columns",
    access: "private",
    query: ["agent", "database"],
    answer: itemsOf(SqlTable),
  },
  "GET sql/saved": { summary: "Saved queries", access: "private", answer: itemsOf(ListedQuery) },
  "POST sql/saved": {
    summary: "Save a query",
    access: "researcher",
    body: SaveQueryBody,
    answer: SavedQuery,
  },
  "DELETE sql/saved": {
    summary: "Remove a saved query",
    access: "researcher",
    query: ["name"],
    answer: null,
  },
  "POST psq-scoring": {
    summary: "Have the PSQ service score a text",
    access: "operator",
    body: ScoringBody,
    answer: PsqProfile.extend({ caveats: z.array(z.string()) }),
  },
} satisfies Routes;
