import { Construct, CONSTRUCTS } from "@/lib/model/constructs";
import type { Psychometrics } from "@/lib/model/kinds/psychometrics";

export interface CalibrationCheck {
  name: string;
  result: "pass" | "fail" | "no data";
  detail: string;
}

const SATURATED = 80;
const IDLE = 5;

/** Checks whether an agent's sensors and settings give readings that can be trusted. */
export function calibrationOf(
  agent: Pick<Psychometrics, "inputs" | "readings" | "observedTokensPerCall">,
  tokensPerCall: number,
): CalibrationCheck[] {
  const { inputs, readings, observedTokensPerCall: observed } = agent;
  const calls = inputs.tool_calls?.value;
  const lacking = Construct.options.filter((name) => readings[name].basis === null);
  const check = (name: string, passes: boolean | null, detail: string): CalibrationCheck => ({
    name,
    result: passes === null ? "no data" : passes ? "pass" : "fail",
    detail,
  });
  const sensing = inputs.context_pressure !== undefined;
  const instead =
    readings.working_memory.basis === "reported" ? " The reading is the agent's own report." : "";
  const scored = readings.personality.basis !== null;

  return [
    observed === null
      ? check(
          "tokens_per_call",
          null,
          `${tokensPerCall} is configured, and the agent reports none to compare.`,
        )
      : check(
          "tokens_per_call",
          Math.abs(tokensPerCall - observed) <= observed / 2,
          `${tokensPerCall} is configured, and ${observed} is observed. The first should be within 50% of the second.`,
        ),
    calls === undefined
      ? check("activation_scaling", null, "Its tool calls are not counted.")
      : check(
          "activation_scaling",
          calls >= IDLE && calls <= SATURATED,
          `At ${calls} tool calls, activation is ${calls > SATURATED ? "saturated" : calls < IDLE ? "understimulated" : "in range"}.`,
        ),
    check(
      "yerkes_dodson",
      sensing,
      `The context sensor ${sensing ? "reports" : "does not report"}.${sensing ? "" : instead}`,
    ),
    check("big_five", scored, `Its card has ${scored ? "" : "no "}scores.`),
    check(
      "all_constructs",
      lacking.length === 0,
      lacking.length === 0
        ? "All eight have data."
        : `No data for ${lacking.map((name) => CONSTRUCTS[name].title.toLowerCase()).join(", ")}.`,
    ),
  ];
}
