import { fileNameOf, formatAmong } from "@/lib/api/row-formats";
import { REPORT_FORMATS } from "@/lib/incidents/report";
import { LINEAGE_FORMATS } from "@/lib/lineage/formats/formats";
import type { Lineage } from "@/lib/lineage/model";
import { incidentTimeline, spannedIncident } from "./incident-timeline";
import type { Reader } from "./reader";

export interface TextFile {
  content: string;
  type: string;
  name: string;
}

export function lineageFile(lineage: Lineage, query: URLSearchParams, origin: string): TextFile {
  const format = formatAmong(LINEAGE_FORMATS, query.get("format") ?? "markdown");
  const { write, type, extension } = LINEAGE_FORMATS[format];
  const name = fileNameOf(["lineage", query.get("decision")], extension);
  return { content: write(lineage, origin), type, name };
}

export function postMortemFile(reader: Reader, id: string, given: string, now: number): TextFile {
  const incident = spannedIncident(reader, id);
  const format = formatAmong(REPORT_FORMATS, given);
  const { type, write } = REPORT_FORMATS[format];
  return {
    content: write(incident, incidentTimeline(reader, id, now)),
    type,
    name: fileNameOf(["post-mortem", incident.agent, incident.at.slice(0, 10)], format),
  };
}
