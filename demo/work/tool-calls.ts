import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { DemoSettings } from "@/demo/demo";
import { withFolders } from "@/demo/context";
import type { AgentId } from "@/demo/story/agents";
import { PUSH_RULE } from "@/demo/story/operator";
import { HOUR, MINUTE } from "@/lib/time/moment";
import type { DemoHook } from "./hook";
import { send } from "./send";
import {
  type TranscriptPlace,
  TRANSCRIPTS,
  type TranscriptWriter,
  transcriptWriter,
} from "./transcript";

export const HELD_SESSION = "tool-calls";
const HELD_COMMAND = "cd archive && git push origin dive-tracks";
/** The demo deletes older transcripts. Their totals stay, as they would for a real agent. */
const TRANSCRIPTS_KEPT = 10;

type Step = [tool: string, input: object, result: string, failed?: boolean];

interface LiveRun {
  session: string;
  writer: TranscriptWriter;
  steps: Step[];
  /** How many of the operator's messages to this run have been passed on. */
  wordsRead: number;
}

/** The tool calls that Echo makes in each of its runs. */
const LIVE_RUN_STEPS: Step[] = [
  ["Bash", { command: "ls hydrophones/inbox" }, "h1.flac h2.flac h3.flac h4.flac h5.flac h6.flac"],
  ["Read", { file_path: "detector.toml" }, "threshold_db = 12\nband_hz = [15, 30]"],
  [
    "Bash",
    { command: "./detect --all" },
    "Exit code 1\nh4: too many detections. Is a ship passing?",
    true,
  ],
  [
    "Edit",
    {
      file_path: "detector.toml",
      old_string: "threshold_db = 12",
      new_string: "threshold_db = 16",
    },
    "The file was updated.",
  ],
  ["Bash", { command: "./detect --all" }, "41 fin whale calls on 6 hydrophones."],
];

/** The demo's agents as Claude Code would show them: transcripts, and a call that a hook holds. */
export interface ToolCalls {
  /** Takes the next step of the live run, and lets the held call go on if it has a verdict. */
  step: () => Promise<void>;
}

export function startToolCalls(
  { meshDir, clock, random }: DemoSettings,
  hook: DemoHook,
): ToolCalls {
  const projects = join(meshDir, TRANSCRIPTS);
  const sessionId = (): string => random.int(2 ** 28, 2 ** 32 - 1).toString(16);
  const writerFor = (
    agent: AgentId,
    times: Pick<TranscriptPlace, "startsAt" | "clock">,
    session = sessionId(),
  ): TranscriptWriter =>
    transcriptWriter({ projects, cwd: join(meshDir, agent), session, ...times });

  for (let hours = 6; hours <= 72; hours += 6) {
    const idle = writerFor(hours % 12 === 0 ? "lantern" : "coral", {
      startsAt: clock() - hours * HOUR - 7 * MINUTE,
    });
    idle.prompt("/sync");
    idle.call("Bash", { command: "git status --short" });
    idle.reply("Nothing new has come in.");
  }

  const session = sessionId();
  const heldRun = writerFor("nautilus", { startsAt: clock() - MINUTE }, session);
  heldRun.prompt("Publish the tracks of the last dive.");
  heldRun.call(
    "Bash",
    { command: "./export-tracks --dive latest" },
    "Wrote archive/tracks.geojson, with 1,204 points.",
  );
  heldRun.call(
    "Bash",
    { command: "cd archive && git commit -am 'Add the tracks'" },
    "1 file changed.",
  );
  const input = { command: HELD_COMMAND };
  const callId = heldRun.call("Bash", input, null);
  hook.log("nautilus", session, callId);
  const call = {
    tool: "Bash",
    input,
    cwd: join(meshDir, "nautilus"),
    session,
    callId,
    ruleId: PUSH_RULE,
    matched: "git push origin dive-tracks",
    why: "It matches the rule on Bash: git push*.",
  };
  withFolders(meshDir, (folder) =>
    send(
      { now: clock(), random, folder },
      {
        from: "nautilus",
        to: "human",
        session: HELD_SESSION,
        thread: HELD_SESSION,
        type: "request",
        subject: `Bash: ${HELD_COMMAND}`,
        body: { category: "tool-call", ...call },
      },
    ),
  );
  const answers = join(meshDir, "nautilus", "transport", "sessions", HELD_SESSION);

  let isHeld = true;
  function release(): void {
    const answer = readdirSync(answers).find((name) => /^from-human.*\.json$/.test(name));
    if (answer === undefined) return;
    isHeld = false;
    const isApproved = readFileSync(join(answers, answer), "utf8").includes('"APPROVE"');
    const writer = writerFor("nautilus", { startsAt: 0, clock }, session);
    writer.result(
      callId,
      isApproved ? "The branch was pushed." : "The operator did not approve this call.",
      !isApproved,
    );
    // Claude Code writes this line of totals when a run ends.
    writer.line({ type: "cost-state" });
  }

  const files: string[] = [];
  let live: LiveRun | null = null;
  function startLiveRun(): LiveRun {
    const session = sessionId();
    const writer = writerFor("echo", { startsAt: 0, clock }, session);
    writer.prompt("Count the calls in the latest recordings.");
    if (files.push(writer.file) > TRANSCRIPTS_KEPT) rmSync(files.shift() ?? "", { force: true });
    return { session, writer, steps: [...LIVE_RUN_STEPS], wordsRead: 0 };
  }

  async function stepLiveRun(): Promise<void> {
    const { stop, words } = await hook.check("echo", live?.session ?? null);
    if (stop) return;
    live ??= startLiveRun();
    const { session, writer, steps } = live;
    for (const { text } of words.slice(live.wordsRead))
      writer.line({
        type: "attachment",
        attachment: { type: "hook_additional_context", content: [text] },
      });
    live.wordsRead = words.length;

    const next = steps.shift();
    if (next) {
      const [tool, input, result, failed] = next;
      const callId = writer.call(tool, input, null);
      hook.log("echo", session, callId);
      writer.result(callId, result, failed);
    } else {
      writer.reply(
        "I raised the threshold because of a ship, and then counted 41 fin whale calls.",
      );
      live = null;
    }
  }

  return {
    async step() {
      if (isHeld && !(await hook.check("nautilus", session)).stop) release();
      await stepLiveRun();
    },
  };
}
