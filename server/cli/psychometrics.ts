import { Command } from "commander";
import { Construct, CONSTRUCTS, headlineOf, Input, perConstruct } from "@/lib/model/constructs";
import type { Psychometrics } from "@/lib/model/kinds/psychometrics";
import { calibrationOf } from "@/lib/psychometrics/calibration";
import { contradictionsIn, type Inputs, readingsOf } from "@/lib/psychometrics/readings";
import { concernOf } from "@/lib/psychometrics/trail";
import { spanInWords } from "@/lib/time/moment";
import { psychometricsOf } from "@/server/index/derive/psychometrics";
import { select } from "@/server/index/select";
import { type Fields, fieldsOf, isObject } from "@/server/platform/fields";
import { parseJson } from "@/server/platform/json-file";
import { fileOption, tokensPerCallOption } from "./options";
import { readAs } from "./read-file";
import { printLines, readOnce, type ReadOnceOptions, withReadOnceOptions } from "./read-once";

interface Options extends ReadOnceOptions {
  metrics?: string;
  tokensPerCall: number;
}

type Profile = Pick<
  Psychometrics,
  "agent" | "inputs" | "readings" | "contradictions" | "observedTokensPerCall" | "reason"
>;

export function psychometricsCommand(): Command {
  return withReadOnceOptions(new Command("psychometrics"))
    .description("print the eight constructs for each agent, or for a file of metrics")
    .argument("[PATH]", "an agent's folder, a folder of those, or a database")
    .addOption(fileOption("--metrics <file>", "a JSON object of inputs, in place of PATH"))
    .addOption(tokensPerCallOption())
    .action(run);
}

async function run(path: string | undefined, options: Options): Promise<void> {
  const { metrics, json, tokensPerCall } = options;
  let profiles: Profile[];
  if (metrics !== undefined && path === undefined)
    profiles = [readAs(metrics, (text) => profileOf(inputsIn(text, metrics)))];
  else if (path !== undefined && metrics === undefined) profiles = await profilesAt(path, options);
  else throw new Error("Give either a PATH or --metrics FILE.");
  if (json) {
    const agents = profiles.map((profile) => asJson(profile, tokensPerCall));
    console.log(JSON.stringify(metrics === undefined ? { agents } : agents[0], null, 2));
  } else {
    printLines(profiles.flatMap((profile) => profileLines(profile, tokensPerCall)));
  }
}

function profilesAt(path: string, options: Options): Promise<Profile[]> {
  return readOnce([path], options, ({ reader }) =>
    select(reader, "agents", "WHERE watched ORDER BY id").map(
      (agent) => psychometricsOf(reader, agent, Date.now()).record,
    ),
  );
}

function inputIn(fields: Fields, name: Input): number | boolean | null {
  if (name === "human_in_loop") return fields.flag(name);
  const isFraction = name === "context_pressure" || name === "previous_allostatic_load";
  return isFraction ? fields.fraction(name) : fields.number(name);
}

function inputsIn(text: string, file: string): Inputs {
  const { value } = parseJson(text);
  if (!isObject(value)) throw new Error("it is not one JSON object");
  const given = isObject(value.metrics) ? value.metrics : value;
  const fields = fieldsOf(given, "utc");
  const inputs: Inputs = {};
  for (const name of Input.options) {
    const read = inputIn(fields, name);
    if (read === null) continue;
    if (Number(read) < 0) throw new Error(`${name} is below 0`);
    inputs[name] = { value: Number(read), at: null, from: file };
  }
  if (fields.caveats.length > 0) throw new Error(fields.caveats.join("; "));
  const unknown = Object.keys(given).filter((name) => !Input.safeParse(name.toLowerCase()).success);
  if (unknown.length > 0) console.error(`Not inputs, and so left out: ${JSON.stringify(unknown)}`);
  return inputs;
}

function profileOf(inputs: Inputs): Profile {
  const readings = readingsOf(inputs, {});
  const contradictions = contradictionsIn(readings);
  return {
    agent: null,
    inputs,
    readings,
    contradictions,
    observedTokensPerCall: null,
    reason: concernOf(readings, [], null).reason,
  };
}

/** Puts each construct's values under the mesh's name for it, and its metadata under `readings`. */
function asJson(profile: Profile, tokensPerCall: number): object {
  const { agent, inputs, readings, contradictions, reason } = profile;
  return {
    agent,
    ...perConstruct((name) => readings[name].values),
    readings: perConstruct((name) => {
      const { values, ...about } = readings[name];
      return { ...about, model: CONSTRUCTS[name].model, disclaimer: CONSTRUCTS[name].disclaimer };
    }),
    inputs,
    contradictions,
    concern: reason,
    calibration: calibrationOf(profile, tokensPerCall),
  };
}

function profileLines(profile: Profile, tokensPerCall: number): string[] {
  const constructs = Construct.options.flatMap((name) => {
    const reading = profile.readings[name];
    const { basis, at, values, moved, missing } = reading;
    const age = at === null ? "" : `, ${spanInWords(Date.now() - Date.parse(at))} old`;
    const fields = Object.entries(values).map(
      ([field, value]) => `${field} ${String(value ?? "no data")}`,
    );
    const details = [
      basis && fields.join(", "),
      basis && moved.length > 0 && `Moved by: ${moved.map(({ input }) => input).join(", ")}`,
      missing.length > 0 && `Missing: ${missing.join(", ")}`,
      basis && CONSTRUCTS[name].disclaimer,
    ];
    return [
      `  ${CONSTRUCTS[name].title}: ${headlineOf(name, reading) ?? "no data"}${basis ? ` (${basis}${age})` : ""}`,
      ...details.flatMap((line) => (line ? `    ${line}` : [])),
    ];
  });
  return [
    profile.agent ?? "Metrics",
    ...constructs,
    ...(profile.reason === null ? [] : [`  Concern: ${profile.reason}`]),
    ...profile.contradictions.map((words) => `  Contradiction: ${words}`),
    ...calibrationOf(profile, tokensPerCall).map(
      ({ name, result, detail }) => `  Calibration, ${name}: ${result}. ${detail}`,
    ),
    "",
  ];
}
