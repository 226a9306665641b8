import { type ReactNode, useMemo } from "react";
import { DirectiveLink } from "@/components/records/controls/directive";
import { controlsOf } from "@/components/records/controls/record-controls";
import { HiddenTextWarning } from "@/components/records/format/hidden-text-warning";
import { agentHref, incidentHref, lineageHref, runHref } from "@/components/records/format/hrefs";
import { Tags } from "@/components/records/format/tags";
import { useFullRecord } from "@/components/records/format/use-full-record";
import { BodyPanel } from "@/components/records/list/body-panel";
import { WritingCalls } from "@/components/records/runs/writing-calls";
import { Stack } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { PillLink } from "@/components/ui/pill";
import { titleOf } from "@/lib/model/catalogue";
import { hasSpan } from "@/lib/model/kinds/incidents";
import { NEIGHBOURS } from "@/lib/model/kinds/messages";
import type { RecordDetail } from "@/lib/model/record";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { hiddenTextIn } from "@/lib/text/hidden";
import type { HiddenText } from "@/lib/text/hidden-kinds";
import { otherCaveats } from "@/lib/text/mask";
import { labelOf } from "@/lib/text/words";
import { momentOf } from "@/lib/time/moment";
import { type Field, FieldList } from "./fields";
import { kindDetailsOf } from "./kind-details";
import { Links } from "./links";
import { MessageScorer } from "./psq-scorer";
import { ThreadSteps } from "./thread-steps";

/** Fields left out of the Fields panel, since they are shown elsewhere or are of no use here. */
const UNLISTED = new Set(
  "kind id at dateOnly origins caveats body file envelope masked cut hiddenText links whyNoBody excerpt colour messageId gateId roundId outcome votes held wording repeats events checks inputs readings contradictions steps marks dimensions limitations about approvalId replyId toolCall".split(
    " ",
  ),
);
const PROSE = new Set(
  "text evidence basis note value description purpose summary artifacts epistemicFlags outcomeDetail lesson reason context prompt error detail message adversarialReason".split(
    " ",
  ),
);

/**
 * Requests and rounds show their own warning beside the verdict. A message's `hiddenText` already
 * covers its file. Any other record is checked here.
 */
function hiddenTextOf(record: RecordDetail): HiddenText[] {
  if (record.kind === "approvals" || record.kind === "rounds") return [];
  return record.kind === "messages" ? record.hiddenText : hiddenTextIn({ ...record, links: null });
}

/** Divides a record's fields into prose, which gets panels of its own, and those that are listed. */
function splitFields(record: RecordDetail): {
  prose: [name: string, text: string][];
  fields: Field[];
} {
  const title = titleOf(record);
  const isTitleCut = title.length > LONGEST.heading;
  const prose: [string, string][] = [];
  const fields: Field[] = [["at", momentOf(record)]];
  for (const [name, value] of Object.entries<unknown>({ ...record })) {
    if (UNLISTED.has(name) || (value === title && !isTitleCut)) continue;
    if (PROSE.has(name) && typeof value === "string") prose.push([name, value]);
    else fields.push([name, value]);
  }
  return { prose, fields };
}

/** The page that a record has besides its drawer, if any. */
function ownPageOf(record: RecordDetail): [label: string, href: string] | [] {
  if (record.kind === "agents") return ["Agent page", agentHref(record.id)];
  if (record.kind === "decisions") return ["Trace its lineage", lineageHref(record)];
  if (record.kind === "runs" && record.sessionId) return ["Open its timeline", runHref(record.id)];
  if (record.kind === "incidents" && hasSpan(record))
    return ["Open its post-mortem", incidentHref(record.id)];
  return [];
}

/** A record's title and tags, and the links to its related pages. */
function Heading({ record }: { record: RecordDetail }): ReactNode {
  const [label, href] = ownPageOf(record);
  return (
    <div className="flex flex-col items-start gap-2">
      <h3 className="text-title leading-8 font-medium">
        {cutTo(titleOf(record), LONGEST.heading)}
      </h3>
      <Tags record={record} />
      {record.kind === "agents" ? null : (
        <DirectiveLink
          label="Write about this"
          to={record.agent ? [record.agent] : []}
          about={[record]}
        />
      )}
      {href ? (
        <PillLink tone="sand" href={href}>
          {label}
        </PillLink>
      ) : null}
      {["messages", "claims", "decisions"].includes(record.kind) ? (
        <WritingCalls kind={record.kind} id={record.id} />
      ) : null}
      {record.kind === "messages" ? <ThreadSteps message={record} links={record.links} /> : null}
    </div>
  );
}

/** All that is known of one record. */
export function Detail({ record: served }: { record: RecordDetail }): ReactNode {
  const { record, notices } = useFullRecord(served);
  const hidden = useMemo(() => hiddenTextOf(record), [record]);
  const caveats = otherCaveats(record.caveats);
  const { prose, fields } = splitFields(record);

  return (
    <Stack className="pr-2 pb-3">
      <Heading record={record} />
      {caveats.length > 0 ? (
        <Notice title="Caveats" tone="warn">
          {caveats.map((caveat, index) => (
            <p key={index}>{caveat}</p>
          ))}
        </Notice>
      ) : null}
      <HiddenTextWarning kinds={hidden} />
      {notices}
      {controlsOf(record)}
      {kindDetailsOf(record)}
      {(record.body !== null || record.file !== null) && record.kind !== "psychometrics" ? (
        <BodyPanel
          title="Body"
          body={record.body}
          file={record.file}
          whyNoBody={record.whyNoBody}
          startsRaw={hidden.includes("repeated-field")}
        />
      ) : record.kind === "messages" ? (
        <Notice title="No body">{record.whyNoBody}</Notice>
      ) : null}
      {record.kind === "messages" ? <MessageScorer messageId={record.id} /> : null}
      {prose.map(([name, text]) => (
        <BodyPanel key={name} title={labelOf(name)} body={text} />
      ))}
      <Panel title="Fields" tone="lilac">
        <FieldList kind={record.kind} fields={fields} />
      </Panel>
      {record.links
        .filter((group) => group.total > 0 && !Object.values(NEIGHBOURS).includes(group.label))
        .map((group) => (
          <Links key={group.label} group={group} />
        ))}
      {record.origins.length > 0 ? (
        <Panel title="Read from" tone="slate">
          <ul className="space-y-2">
            {record.origins.map(({ folder, path, table }, index) => (
              <li key={index}>
                {path}
                {table ? `, table ${table}` : null}
                <span className="block text-muted">in {folder}</span>
              </li>
            ))}
          </ul>
        </Panel>
      ) : null}
    </Stack>
  );
}
