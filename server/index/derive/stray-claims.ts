import { groupsOf } from "@/lib/data/groups";
import type { Origin, Tier } from "@/lib/model/base";
import type { Claim } from "@/lib/model/kinds/claims";
import { factsAt, factsOfType } from "@/server/index/facts";
import { strayClaimGroupKey } from "@/server/index/group-key";
import { idOf } from "@/server/index/id";
import type { Sql } from "@/server/platform/sql";
import type { Copy } from "./copies";
import { type Derivation, distinct } from "./derivation";
import { mergeDrafts } from "./plain-record";

/** A claim row whose message's row was deleted, and the id that it has while it is unattributed. */
export interface StrayClaim {
  id: string;
  claim: Omit<Claim, "id" | "tier" | "origins">;
  part: Origin;
  tier: Tier | undefined;
}

/** Lists the files that make a claim with the group's text. The stray rows join the first. */
const MENTIONING = `SELECT location FROM mentions JOIN copies ON id = copy WHERE group_key = ? ORDER BY fingerprint, location`;

/**
 * Shows the stray claims of one text as unattributed, unless a message's file makes the same claim.
 * Returns the locations of such files, which may have gained or lost the rows.
 */
export function deriveStrayClaims(
  { sql, aliases, replace }: Derivation,
  groupKey: string,
): string[] {
  const rows = factsOfType("record", factsAt(sql, groupKey));
  const locations = sql.rows<[string]>(MENTIONING, groupKey).flat();
  const alone = locations.length > 0 ? [] : groupsOf(rows, ({ fact }) => fact.key);
  replace(
    "claims",
    groupKey,
    alone.flatMap((same) => mergeDrafts(same, idOf("claims", null, same[0].fact.key), aliases)),
  );
  return locations;
}

export function strayClaimsOf(sql: Sql, { file, location }: Copy): StrayClaim[] {
  return distinct(file?.fact.file.claims.flatMap(({ text }) => text ?? []) ?? []).flatMap(
    (text) => {
      const groupKey = strayClaimGroupKey(text);
      const rows = factsOfType("record", factsAt(sql, groupKey));
      if (rows.length === 0 || sql.value(MENTIONING, groupKey) !== location) return [];
      return rows.flatMap(({ part, fact: { key, draft, tier } }) =>
        draft.kind === "claims" ? { id: idOf("claims", null, key), claim: draft, part, tier } : [],
      );
    },
  );
}
