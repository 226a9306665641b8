import { setTimeout as sleep } from "node:timers/promises";
import { counted } from "@/lib/text/words";
import { MINUTE } from "@/lib/time/moment";
import { coalesce } from "@/server/platform/coalesce";
import { causeOf, codeOf } from "@/server/platform/errors";
import { type Fields, fieldsOf } from "@/server/platform/fields";
import { decode, parseJson } from "@/server/platform/json-file";
import type { PeerAddress } from "@/server/platform/settings";
import type { ChangeBatch, Fact, Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { upsertBatch, problemBatch, replaceBatch, removeBatch } from "@/server/sources/diff";
import { CARD, readCard } from "@/server/sources/files/identity-files";
import { skippedFact, sourceFact } from "@/server/sources/notices";
import { bytesOf, callPeer } from "./request";
import type { RowKeeper } from "./row-keeper";
import { readRows, readStatus, type Status, TABLES } from "./status";

const STATUS = "api/status";
const EVERY_MS = 5000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = MINUTE;
/** How often to read the card, and to retry the event stream of a server that has none. */
const RARELY_MS = 5 * MINUTE;
/** Events from the peer within this long of each other cause one poll. */
const GATHER_MS = 250;

/**
 * Sets `processed` to unknown for an unprocessed message that the peer no longer lists, since it
 * may have been processed by now.
 */
function asNoLongerListed(fact: Fact): Fact {
  return fact.type === "message-row" && !fact.processed ? { ...fact, processed: null } : fact;
}

function asProcessed(fact: Fact): Fact {
  return fact.type === "message-row" ? { ...fact, processed: true } : fact;
}

/** Follows a meshd or a status server by polling. The peer's events only trigger an early poll. */
export function followPeer(
  peer: PeerAddress,
  context: SourceContext,
  keeper: RowKeeper | null,
): RunningSource {
  const { factStore, timezone } = context;
  const stopping = new AbortController();
  let owner = factStore.partsOf(peer.url)[0]?.owner ?? null;
  /** The keys of the messages that the peer listed last time, and what that said of the others. */
  let last: { keys: Set<string>; othersAreProcessed: boolean } | null = null;
  let failures = 0;
  let next: NodeJS.Timeout | undefined;
  const dueAt = { card: 0, events: 0 };

  function partOf(path: string, table: string | null = null): Part {
    return { root: peer.url, folder: peer.url, owner, path, table };
  }

  function emit(batches: () => ChangeBatch[]): void {
    if (!stopping.signal.aborted) context.emit(batches());
  }

  async function get(route: string): Promise<Fields> {
    const bytes = await bytesOf(await callPeer(peer, route));
    return fieldsOf(parseJson(decode(bytes)).value, timezone);
  }

  function asSource(state: "current" | "failing", schemaVersion: number | null): Fact {
    const parts = factStore.find(partOf(CARD)) ? 2 : 1;
    return sourceFact(partOf("."), null, { type: "peer", state, parts, schemaVersion });
  }

  function recipientsOf(key: string): string[] {
    const known = factStore.factOf(partOf(STATUS, "recent_messages"), key);
    return known?.type === "message-row" ? known.envelope.toAsWritten : [];
  }

  /** Adds the messages that have dropped out of the peer's list since the last poll. */
  function withEarlierRows(part: Part, { messages, othersAreProcessed }: Status): Fact[] {
    const keys = new Set(messages.map(({ key }) => key));
    // An answer that says more than the last one also settles the messages that dropped out before.
    const earlier =
      !last || (othersAreProcessed && !last.othersAreProcessed)
        ? factStore.eachKey(part)
        : last.keys;
    const unlisted = [...earlier].flatMap((key) =>
      keys.has(key) ? [] : (factStore.factOf(part, key) ?? []),
    );
    last = { keys, othersAreProcessed };
    return [...messages, ...unlisted.map(othersAreProcessed ? asProcessed : asNoLongerListed)];
  }

  /** Loads the journal's stored rows into a new index, whether or not the peer answers. */
  function restore({ agent, rows }: ReturnType<RowKeeper["kept"]>): void {
    if (agent === null) return;
    owner = agent;
    const batches = Object.entries(TABLES).map(([list, table]) => {
      const kept = rows.filter((each) => each.list === list).map(({ row }) => row);
      const facts = readRows(fieldsOf(null, timezone), agent, table, kept).map(({ fact }) => fact);
      return upsertBatch(factStore, partOf(STATUS, list), facts.map(asNoLongerListed));
    });
    emit(() => batches);
  }

  function store(answer: Status): void {
    const { agent, present, runs, leftOut, schemaVersion } = answer;
    if (!stopping.signal.aborted) keeper?.keep(agent, answer.rows);
    if (agent !== owner) {
      emit(() => factStore.partsOf(peer.url).map((part) => removeBatch(factStore, part)));
      owner = agent;
      dueAt.card = 0;
    }
    const status = partOf(STATUS);
    const rows = partOf(STATUS, "recent_messages");
    const reason = `${counted(leftOut, "row")} without the columns that identify a record`;
    const skipped = leftOut > 0 ? [skippedFact(status, reason)] : [];
    emit(() => [
      replaceBatch(factStore, status, [...present, ...skipped]),
      upsertBatch(factStore, rows, withEarlierRows(rows, answer)),
      upsertBatch(factStore, partOf(STATUS, "recent_deliberations"), runs),
      replaceBatch(factStore, partOf("."), [asSource("current", schemaVersion)]),
    ]);
  }

  async function readItsCard(): Promise<void> {
    dueAt.card = performance.now() + RARELY_MS;
    const part = partOf(CARD);
    try {
      const facts = readCard(await get(CARD), owner);
      emit(() => [replaceBatch(factStore, part, facts)]);
    } catch (error) {
      const message = `Its card cannot be read: ${causeOf(error)}.`;
      const hasNone = codeOf(error) === "HTTP_404";
      emit(() => [
        hasNone ? removeBatch(factStore, part) : problemBatch(factStore, part, "part", message),
      ]);
    }
  }

  async function listen(): Promise<void> {
    dueAt.events = Infinity;
    // Reconnect now and then, so that a dead connection does not go unnoticed for long.
    const signal = AbortSignal.any([stopping.signal, AbortSignal.timeout(RARELY_MS)]);
    let wait = EVERY_MS;
    try {
      const { body, headers } = await callPeer(peer, "events", { signal });
      if (headers.get("content-type")?.startsWith("text/event-stream")) {
        const write = async (): Promise<void> => {
          if (failures === 0) void refresh();
          await sleep(GATHER_MS / 10);
        };
        await body?.pipeTo(new WritableStream({ write }));
      } else {
        wait = RARELY_MS;
        await body?.cancel();
      }
    } catch (error) {
      if (codeOf(error).startsWith("HTTP_")) wait = RARELY_MS;
    }
    dueAt.events = performance.now() + wait;
  }

  const refresh = coalesce(async () => {
    if (stopping.signal.aborted) return;
    clearTimeout(next);
    try {
      store(readStatus(await get(STATUS), owner, recipientsOf));
      failures = 0;
      if (performance.now() >= dueAt.events) void listen();
      if (performance.now() >= dueAt.card) await readItsCard();
    } catch (error) {
      failures++;
      const whole = partOf(".");
      emit(() => [
        problemBatch(factStore, whole, "source", `This peer is unreachable: ${causeOf(error)}.`),
        { ...upsertBatch(factStore, whole, [asSource("failing", null)]), failed: true },
      ]);
    } finally {
      const retry = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
      next = setTimeout(() => void refresh(), failures === 0 ? EVERY_MS : retry).unref();
    }
  }, GATHER_MS);

  if (keeper && owner === null) restore(keeper.kept());
  return {
    firstRead: refresh(),
    poll: () => undefined,
    stop() {
      stopping.abort();
      keeper?.close();
    },
  };
}
