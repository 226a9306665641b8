import type { Diagnosis } from "./model";

const MOST_EXAMPLES = 3;

export interface DiagnosticCheck {
  /** The result of the check when it finds anything. */
  severity: "fail" | "warn";
  /** A plural noun for what the check looks for. */
  found: string;
  remedy: string;
}

export interface DiagnosticResults {
  /** Passes when there are no `offenders`, and otherwise counts them and names the first few. */
  none: (check: string, offenders: string[], about: DiagnosticCheck, total?: number) => Diagnosis;
  noData: (check: string, why: string, remedy: string) => Diagnosis;
}

export function resultsOf(area: Diagnosis["area"], agent: string | null): DiagnosticResults {
  return {
    none(check, offenders, { severity, found, remedy }, total = offenders.length) {
      const about = { area, check, agent };
      if (total === 0) return { ...about, result: "pass", detail: `No ${found}.`, remedy: null };
      const detail = `${found.charAt(0).toUpperCase()}${found.slice(1)}: ${total}.`;
      const examples = offenders.slice(0, MOST_EXAMPLES);
      return { ...about, result: severity, detail, examples, remedy };
    },
    noData: (check, detail, remedy) => ({ area, check, agent, result: "no data", detail, remedy }),
  };
}
