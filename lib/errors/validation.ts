import type { z } from "zod";
import { Refusal } from "./refusal";

type Issue = z.core.$ZodIssue;

/** A body can be wrong in thousands of places, and the first few are enough to act on. */
const MOST_PROBLEMS = 5;
/** Marks the issues whose schema has no message of its own. */
const NO_MESSAGE = "(no message)";

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a JSON object",
  record: "a JSON object",
};

function limitInWords(origin: string, limit: number | bigint, comparison: string): string {
  const amount = `${comparison} ${limit.toLocaleString("en")}`;
  if (origin === "string") return `must have ${amount} characters`;
  return origin === "array" ? `must have ${amount} items` : `must be ${amount}`;
}

function requirementOf(issue: Issue): string {
  switch (issue.code) {
    case "invalid_type":
      if ("input" in issue && issue.input === undefined) return "is missing";
      return `must be ${TYPES[issue.expected] ?? "a value of another type"}`;
    case "too_small":
      if (issue.origin === "string" && issue.minimum === 1) return "must not be blank";
      return limitInWords(issue.origin, issue.minimum, issue.inclusive ? "at least" : "more than");
    case "too_big":
      return limitInWords(issue.origin, issue.maximum, issue.inclusive ? "at most" : "less than");
    case "invalid_value":
      return `must be one of: ${issue.values.map(String).join(", ")}`;
    case "invalid_format":
      return issue.format === "datetime"
        ? "must be a time with its zone, such as 2026-05-04T10:00:00Z"
        : "is not written in the right form";
    case "unrecognized_keys": {
      const names = issue.keys.slice(0, MOST_PROBLEMS).map((key) => quoted(key));
      return `cannot have ${names.length === 1 ? "the field" : "the fields"} ${names.join(", ")}`;
    }
    case "invalid_union":
      return "options" in issue && issue.options
        ? `must be one of: ${issue.options.map(String).join(", ")}`
        : "has none of the forms that it may have";
    default:
      return "is not valid";
  }
}

function quoted(name: string): string {
  return JSON.stringify(name.slice(0, 80));
}

function fieldOf({ path }: Issue, whole: string): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  return steps.length === 0 ? whole : quoted(steps.join("").replace(/^\./, ""));
}

function isZodError(error: unknown): error is z.ZodError {
  return error instanceof Error && error.name === "ZodError";
}

/** The issues of an error that the validator threw, and none for any other error. */
export function issuesOf(error: unknown): Issue[] {
  return isZodError(error) ? error.issues : [];
}

/** What is wrong in one place, as a clause. `whole` names the value that was checked. */
export function issueInWords(issue: Issue, whole: string): string {
  return `${fieldOf(issue, whole)} ${requirementOf(issue)}`;
}

/**
 * Validates what a caller sent. A refusal is in plain sentences, never in zod's own wording.
 * `whole` is what they call the value itself.
 */
export function parseOrRefuse<Value>(
  schema: z.ZodType<Value>,
  given: unknown,
  whole = "The request",
): Value {
  const parsed = schema.safeParse(given, { reportInput: true, error: () => NO_MESSAGE });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const sentences = issues
    .slice(0, MOST_PROBLEMS)
    .map((issue) =>
      issue.message === NO_MESSAGE
        ? `${issueInWords(issue, whole)}.`
        : `${fieldOf(issue, whole)} is not valid. ${issue.message.replace(/\.$/, "")}.`,
    );
  const more = issues.length - MOST_PROBLEMS;
  if (more > 0) sentences.push(`There ${more === 1 ? "is 1 more" : `are ${more} more`}.`);
  throw new Refusal(400, sentences.join(" "));
}
