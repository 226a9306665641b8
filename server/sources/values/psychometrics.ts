import { type Block, Construct } from "@/lib/model/constructs";
import { computeBlocks } from "@/lib/psychometrics/formulas";
import { timeFields } from "@/lib/time/moment";
import { type Fields, isObject } from "@/server/platform/fields";
import type { Fact } from "@/server/sources/batch";
import { keyOf, recordFact } from "./draft";

/** A sample of each construct, which gives the names and types of its fields. */
const SHAPES = computeBlocks({
  budget_spent: 0,
  budget_cutoff: 0,
  context_pressure: 0,
  tool_calls: 0,
  unprocessed_messages: 0,
});

export function sensorFact(
  agent: string | null,
  name: string,
  at: string | null,
  values: Block,
  caveats: string[] = [],
): Fact {
  const common = { agent, ...timeFields(at), facets: [], caveats };
  return recordFact(keyOf(agent, name), { kind: "sensors", ...common, name, values });
}

/** The fields of a construct that a block states. Null if it states none. */
function readBlock(name: Construct, block: Fields): Block | null {
  const stated = Object.entries(SHAPES[name]).flatMap(([field, sample]) => {
    const read =
      typeof sample === "string"
        ? block.text
        : typeof sample === "boolean"
          ? block.flag
          : block.number;
    const value = read(field);
    return value === null ? [] : [[field, value] as const];
  });
  return stated.length > 0 ? Object.fromEntries(stated) : null;
}

/** Reads the constructs in a mesh-state file, except personality, which comes from the card. */
export function readReportedBlocks(fields: Fields, agent: string, at: string): Fact[] {
  const places = (name: string): string[] => [name, `psychometrics.${name}`];
  const blocks = Construct.options
    .filter((name) => name !== "personality" && isObject(fields.raw(...places(name))))
    .flatMap((name) => {
      const block = fields.of(fields.raw(...places(name)));
      const values = readBlock(name, block);
      fields.caveats.push(...block.caveats);
      return values ? sensorFact(agent, name, at, values, block.caveats) : [];
    });
  const value = fields.number(
    ...places("tokens_per_call"),
    ...places("working_memory.tokens_per_call"),
  );
  return value === null ? blocks : [...blocks, sensorFact(agent, "tokens_per_call", at, { value })];
}

/**
 * Reads personality from a card. It is credited to the folder's agent, as a card's name is
 * unreliable.
 */
export function readTraits(card: Fields, owner: string | null): Fact[] {
  const block = card.of(card.raw("personality.big_five"));
  const values = readBlock("personality", block);
  return values ? [sensorFact(owner, "personality", null, values, block.caveats)] : [];
}
