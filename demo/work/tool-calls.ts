import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { DemoSettings } from "@/demo/demo";
import { withFolders } from "@/demo/scene";
import { isPaused } from "@/demo/signals";
import type { AgentId } from "@/demo/story/agents";
import { HOUR, MINUTE } from "@/demo/time";
import { send } from "./send";
import {
  type TranscriptPlace,
  TRANSCRIPTS,
  type TranscriptWriter,
  transcriptWriter,
} from "./transcript";

const HELD_SESSION = "tool-calls";
const HELD_COMMAND = "cd archive && git push origin dive-tracks";
/** The demo deletes older transcripts. Their totals stay, as they would for a real agent. */
const TRANSCRIPTS_KEPT = 10;

type Step = [tool: string, input: object, result: string, failed?: boolean];

/** What the acoustics agent does in each of its runs, one step at a time. */
const LISTENING: Step[] = [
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
  step: () => void;
}

export function startToolCalls({ meshDir, runDir, clock, random }: DemoSettings): ToolCalls {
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
  const pilot = writerFor("nautilus", { startsAt: clock() - MINUTE }, session);
  pilot.prompt("Publish the tracks of the last dive.");
  pilot.call(
    "Bash",
    { command: "./export-tracks --dive latest" },
    "Wrote archive/tracks.geojson, with 1,204 points.",
  );
  pilot.call(
    "Bash",
    { command: "cd archive && git commit -am 'Add the tracks'" },
    "1 file changed.",
  );
  const input = { command: HELD_COMMAND };
  const callId = pilot.call("Bash", input, null);
  const call = {
    tool: "Bash",
    input,
    cwd: join(meshDir, "nautilus"),
    session,
    callId,
    ruleId: "demo",
    matched: null,
    why: "It matches the rule on Bash: git push*.",
  };
  withFolders(meshDir, (folder) =>
    send(
      { now: clock(), random, folder },
      {
        ...{
          from: "nautilus",
          to: "human",
          session: HELD_SESSION,
          thread: HELD_SESSION,
          type: "request",
        },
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
    const rest = writerFor("nautilus", { startsAt: 0, clock }, session);
    rest.result(
      callId,
      isApproved ? "The branch was pushed." : "The operator did not approve this call.",
      !isApproved,
    );
    rest.line({ type: "cost-state" });
  }

  const files: string[] = [];
  let live: { writer: TranscriptWriter; steps: Step[] } | null = null;
  function listen(): void {
    if (!live) {
      live = { writer: writerFor("echo", { startsAt: 0, clock }), steps: [...LISTENING] };
      live.writer.prompt("Count the calls in the latest recordings.");
      if (files.push(live.writer.file) > TRANSCRIPTS_KEPT)
        rmSync(files.shift() ?? "", { force: true });
    }
    const next = live.steps.shift();
    if (next) live.writer.call(...next);
    else {
      live.writer.reply(
        "I raised the threshold because of a ship, and then counted 41 fin whale calls.",
      );
      live = null;
    }
  }

  return {
    step() {
      if (isHeld && !isPaused(runDir, "nautilus")) release();
      if (!isPaused(runDir, "echo")) listen();
    },
  };
}
