import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { hostOf } from "@/lib/agents/place";
import type { BreakerBody, BreakerState } from "@/lib/api/commands";
import { isRefusal, Refusal } from "@/lib/errors/refusal";
import { covers, type Pause } from "@/lib/model/kinds/pauses";
import { MINUTE, momentAfter } from "@/lib/time/moment";
import { lookUpAgent } from "@/server/commands/addressees";
import type { CommandContext } from "@/server/commands/context";
import { isPauseOrResume } from "@/server/commands/delivery/lanes";
import { select } from "@/server/index/select";
import type { Delivery } from "@/server/journal/delivery";
import type { TrackedDelivery } from "@/server/journal/outbox";
import { lastToEnd } from "@/server/journal/pauses";
import { checkSignature, type Signer, withSignature } from "@/server/journal/signature";
import { hostsAmong, hostsOf } from "@/server/queries/hosts";
import { readPauseFile, readPauses } from "@/server/sources/run-dir";
import { followEarlyPauses } from "./early-pauses";
import { expiredLeaseLifter } from "./leases";
import { PauseNote, planPause, planPauseFiles, runDirsFor } from "./pause-files";
import { followSleepers, isSleepDelivery, sleepDeliveries, wakeDeliveryOf } from "./sleep";
import type { PauseEvent, UnrecordedPauses } from "./unrecorded";

/** How long the response waits for a locked database or a slow host. Deliveries go on after it. */
const DELIVERY_WAIT_MS = 1000;
/** How long the response to a pause waits for a journal that another process has locked. */
const JOURNAL_WAIT_MS = 10;

const STILL_WRITING = "It is still being written";
const STILL_LOADING = "This replica has not read every host yet, and pauses each as it finds it";
const EFFECT =
  "A change takes effect at each agent's next cycle or, with the hook, at its next tool call. Work under way goes on until then.";

export interface Breaker {
  /**
   * Pauses or resumes without waiting for the index. A pause takes effect before it is recorded.
   */
  set: (actor: string, body: BreakerBody) => Promise<{ failure: string | null }>;
  state: (agent: string | null) => BreakerState;
  /** Completes and records the pauses that need it, and lifts those whose lease has expired. */
  liftExpiredAndRecord: () => Promise<void>;
}

export function openBreaker(
  context: CommandContext,
  signer: Signer,
  unrecorded: UnrecordedPauses,
): Breaker {
  const { journal, reader, settings, deliveryQueue } = context;
  const sleepers = followSleepers(journal, deliveryQueue.outbox);
  const liftLeases = expiredLeaseLifter(context, (names) => {
    // After a merge, an agent can also have a pause under another name, which outlasts the lease.
    const isLifted = ({ writtenName, agent, until }: Pause): boolean =>
      until !== null && names.includes(writtenName ?? agent);
    return wakesFor(names, isLifted);
  });
  const earlyPauses = followEarlyPauses(context, eventOf);
  let isRecovered = false;

  /**
   * The writes that wake the named agents or, with null, all, unless another pause holds them. A
   * pause whose lease has expired holds nobody, though its file may not have been removed yet.
   */
  function wakesFor(names: (string | null)[], isLifted: (pause: Pause) => boolean): Delivery[] {
    const targets = names.map(currentName);
    const others = context.pauses().filter((pause) => !isLifted(pause) && !hasExpired(pause));
    return sleepers()
      .filter(({ agent }) => {
        const name = currentName(agent);
        return (targets.includes(null) || targets.includes(name)) && !isPaused(name, others);
      })
      .map(wakeDeliveryOf);
  }

  /** An agent's id, from any of its names. If the index is damaged, the name is used as given. */
  function currentName(agent: string | null): string | null {
    try {
      return agent && (lookUpAgent(reader, agent)?.id ?? agent);
    } catch (error) {
      if (isRefusal(error)) return agent;
      throw error;
    }
  }

  function eventOf(note: PauseNote): PauseEvent {
    const { agent, reason, until, commandId, givenAt } = note;
    const content = `${JSON.stringify(withSignature(note, signer))}\n`;
    return {
      action: "breaker.set",
      paused: true,
      agent,
      reason,
      until,
      commandId,
      givenAt,
      ...planPause(context, agent, content),
    };
  }

  function carryOutPause(note: PauseNote): Promise<string | null> {
    const tried = unrecorded.carryOut(note.by, eventOf(note));
    earlyPauses.remember(note);
    return tried;
  }

  async function pauseNow(by: string, body: BreakerBody): Promise<string | null> {
    const { agent, reason, leaseMinutes } = body;
    const until = leaseMinutes ? momentAfter(leaseMinutes * MINUTE) : null;
    if (until !== null && longestPauseOf(agent, context.pauses())?.until === null) {
      const why = "It is already paused with no end, which a lease would lift. Resume it first.";
      throw new Refusal(409, why);
    }
    const givenAt = new Date().toISOString();
    const tried = carryOutPause({ by, agent, reason, until, commandId: randomUUID(), givenAt });
    const recording = unrecorded.record().then(
      () => void deliveryQueue.dispatch(({ delivery }) => isPauseOrResume(delivery)),
      () => undefined,
    );
    // Let the deliveries start first, so that their work does not use up the short journal wait.
    await nextTurn();
    const [failure] = await Promise.all([
      within(DELIVERY_WAIT_MS, tried),
      within(settings.bus ? DELIVERY_WAIT_MS : JOURNAL_WAIT_MS, recording),
    ]);
    if (earlyPauses.mayMissHosts()) return STILL_LOADING;
    return failure === undefined ? STILL_WRITING : failure;
  }

  /**
   * Unlike a pause, a resume is recorded first, since agents must not start without an audit entry.
   */
  async function resume(actor: string, { agent, reason }: BreakerBody): Promise<string | null> {
    // A replica learns only from its index which hosts there are, and which other pauses hold.
    if (settings.bus && !context.isIndexed())
      throw new Refusal(
        503,
        "Nothing was resumed, since this replica's index is loading or stalled. Try again, or use another replica.",
      );
    await unrecorded.record();
    // Finish the pause's `sleep_mode` writes first, since their outcomes say which agents to wake.
    await deliveryQueue.dispatch(({ delivery }) => isSleepDelivery(delivery));
    const isOnlyAsleep = agent !== null && !isPaused(agent, context.pauses());
    const wakes =
      isOnlyAsleep && lookUpAgent(reader, agent)?.asleep
        ? sleepDeliveries(context, agent).map(wakeDeliveryOf)
        : wakesFor([agent], (pause) => pause.agent === agent);
    const { aliases, deliveries: removals } = planPauseFiles(context, agent, null);
    const deliveries = [...removals, ...wakes];
    const event = { agent, paused: false, until: null, reason, aliases, deliveries };
    const { seq } = await journal.append(actor, { action: "breaker.set", ...event });
    const isOwn = ({ orderedBy }: TrackedDelivery): boolean => orderedBy.seq === seq;
    await within(DELIVERY_WAIT_MS, deliveryQueue.dispatch(isOwn));
    const open = deliveryQueue.open().find(isOwn);
    return open ? (open.note ?? STILL_WRITING) : null;
  }

  /** Finds the pause files that an earlier run wrote but did not record, and records them. */
  function recover(): void {
    if (settings.bus || !existsSync(settings.runDir)) return;
    for (const { filename } of readPauses(settings.runDir)) {
      const { file } = readPauseFile(join(settings.runDir, filename));
      const note = PauseNote.safeParse(file?.value).data;
      if (!file || !note || unrecorded.isKnown(note.commandId)) continue;
      if (checkSignature(file, signer.publicKey) === "valid") void carryOutPause(note);
    }
  }

  /**
   * Waits up to a second for the index to show the hosts' pause files. A collector's facts arrive
   * through the stream a moment after its answer.
   */
  async function confirmedByHosts({ agent, paused }: BreakerBody): Promise<void> {
    const hosts = runDirsFor(context, agent, paused).map(hostOf);
    function isShown(): boolean {
      const pauses = select(reader, "pauses", "WHERE agent IS ?", agent);
      const having = hostsAmong(pauses.flatMap(({ origins }) => origins));
      return pauses.length > 0 === paused && hosts.every((host) => having.has(host) === paused);
    }
    for (let waits = 0; waits < 40 && !isShown(); waits++) await sleep(25);
  }

  return {
    async set(actor, given) {
      const body = { ...given, agent: currentName(given.agent) };
      const failure = await (body.paused ? pauseNow(actor, body) : resume(actor, body));
      context.catchUpLater();
      if (settings.bus && failure === null) await confirmedByHosts(body);
      return { failure };
    },
    state(given) {
      const agent = currentName(given);
      const pauses = context.pauses();
      const pause = longestPauseOf(agent, pauses) ?? longestPauseOf(null, pauses);
      const open = deliveryQueue.open().filter(({ delivery }) => isPauseOrResume(delivery));
      const failing = open.filter(({ state }) => state === "failing");
      return {
        paused: pause !== undefined,
        agent,
        until: pause?.until ?? null,
        pauses,
        hosts: settings.bus ? hostsOf(reader, agent) : [],
        effect: EFFECT,
        unrecorded: unrecorded.problem(),
        writing: open.length - failing.length + Number(earlyPauses.mayMissHosts()),
        failing: failing.map(({ delivery, note }) => ({
          agent: "agent" in delivery ? currentName(delivery.agent) : null,
          error: note ?? "",
        })),
        leftAsleep: sleepers()
          .map((each) => currentName(each.agent) ?? "")
          .filter((name) => !isPaused(name, pauses)),
      };
    },
    async liftExpiredAndRecord() {
      if (!isRecovered) {
        isRecovered = true;
        recover();
      }
      if (unrecorded.problem() !== null) {
        await unrecorded.retry();
        await unrecorded.record().catch((error: unknown) => {
          if (!isRefusal(error)) throw error;
        });
      }
      if (unrecorded.problem() === null) await liftLeases(Date.now());
      if (unrecorded.problem() === null) await earlyPauses.repeat();
    },
  };
}

function isPaused(agent: string | null, pauses: Pause[]): boolean {
  return pauses.some((pause) => covers(pause, agent));
}

/** An agent that was merged can have a pause under each of its names. */
function longestPauseOf(agent: string | null, pauses: Pause[]): Pause | undefined {
  return lastToEnd(pauses.filter((pause) => pause.agent === agent));
}

function hasExpired({ until }: Pause): boolean {
  return until !== null && Date.parse(until) <= Date.now();
}

/** Resolves to undefined if the work takes too long. */
function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return Promise.race([work, sleep(ms, undefined, { ref: false })]);
}
