"use client";

import { type ReactNode, useState } from "react";
import { DIRECT, type DirectiveDraft, directiveEdits } from "@/components/records/format/hrefs";
import { useRecords } from "@/components/records/list/use-list";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import { editAddress, useAddress } from "@/components/ui/address";
import { Checkboxes, Choice } from "@/components/ui/choice";
import { fieldPropsOf, TextArea, TextField } from "@/components/ui/field";
import { PillLink } from "@/components/ui/pill";
import { Sheet } from "@/components/ui/sheet";
import { ALL } from "@/lib/agents/names";
import { watchedAs } from "@/lib/model/kinds/agents";
import { LONGEST } from "@/lib/text/cut";
import { counted } from "@/lib/text/words";
import { DAY, HOUR } from "@/lib/time/moment";
import { Confirm } from "./confirm";
import { FollowUpRow, FollowUpsButton } from "./follow-up";
import { GateWarning, PlanWarnings } from "./plan";

const DUE = [
  ["No limit", null],
  ["1 hour", HOUR],
  ["4 hours", 4 * HOUR],
  ["A day", DAY],
  ["A week", 7 * DAY],
  ["At…", "at"],
] as const;

function dueTime(due: (typeof DUE)[number][1], typed: string): string | null {
  return due === null ? null : new Date(due === "at" ? typed : Date.now() + due).toJSON();
}

/** Takes the form out of the history, so that Back does not offer a sent directive again. */
function close(): void {
  editAddress(directiveEdits(null), "replace");
}

/** Shows the form of a directive over any page, while the address asks for it. */
export function DirectiveControl(): ReactNode {
  const { params } = useAddress();
  if (!params.has(DIRECT)) return null;
  // The form reads its draft only once, so another draft needs a new form.
  const draft = JSON.stringify([...params].filter(([name]) => name.startsWith(DIRECT)));
  return (
    <Sheet key={draft} title="Directive" tone="orange" place="centre" onClose={close}>
      <DirectiveForm params={params} />
    </Sheet>
  );
}

export function DirectiveLink({ label, ...draft }: DirectiveDraft & { label: string }): ReactNode {
  return (
    <PillLink
      tone="orange"
      href={useAddress().hrefWith(directiveEdits(draft))}
      className="min-w-28"
    >
      {label}
    </PillLink>
  );
}

function DirectiveForm({ params }: { params: URLSearchParams }): ReactNode {
  const command = useCommand();
  const agents = useSummary("agents");
  const reachable = agents.flatMap(({ id, watched }) => (watched ? id : []));
  const [to, setTo] = useState(() =>
    params
      .getAll(DIRECT)
      .flatMap((name) => (name === ALL ? ALL : (watchedAs(agents, name)?.id ?? []))),
  );
  const [typed, setTyped] = useState({
    subject: params.get("direct.subject") ?? "",
    body: "",
    dueAt: "",
  });
  const field = fieldPropsOf(typed, setTyped);
  const [due, setDue] = useState<(typeof DUE)[number][1]>(null);
  const [sentId, setSentId] = useState<string | null>(null);
  const session = params.get("direct.session");
  const about = params.getAll("direct.about");
  const query = [...to.map((name) => ["to", name]), ["session", session ?? ""]];
  // Until indexing ends, the plan says that a directive to all must wait.
  const version = Number(useSummary("mesh").ready);
  const plan = useResource("GET directives/plan", { query, version }, changesKind("gates"));
  const current = plan.stale ? null : plan.data;

  async function send(): Promise<void> {
    const releaseGates = Boolean(current?.releases.length);
    const sent = await command.send("POST directives", {
      body: { ...typed, to, session, about, dueAt: dueTime(due, typed.dueAt), releaseGates },
    });
    setSentId(sent?.answer.id ?? null);
  }

  if (sentId !== null) return <Sent id={sentId} />;
  return (
    <div className="py-3">
      <Confirm
        command={command}
        label="Send directive"
        tone="orange"
        // In a session with gates, nothing is sent before their warning has loaded.
        disabled={session !== null && current === null}
        dependsOn={
          session !== null && current
            ? {
                facts: current.releases.map(({ id }) => id),
                ifChanged: "It now releases other gates than before. Nothing has been sent.",
              }
            : null
        }
        onConfirm={send}
        onCancel={close}
      >
        <TextField label="Subject" required maxLength={LONGEST.heading} {...field("subject")} />
        <TextArea label="Details, if you like" rows={4} {...field("body")} />
        <Checkboxes
          label="To"
          options={[ALL, ...reachable]}
          values={to}
          onToggle={(name, checked) => {
            const others = to.filter((each) => each !== name && each !== ALL && name !== ALL);
            setTo(checked ? [...others, name] : others);
          }}
        />
        <Choice label="Reply due in" options={DUE} value={due} onChange={setDue} />
        {due === "at" ? (
          <TextField label="Due at" type="datetime-local" required {...field("dueAt")} />
        ) : null}
        <p className="text-muted">
          It goes to {session === null ? "a session of its own" : `the session ${session}`}
          {about.length > 0 ? `, with ${counted(about.length, "record")} attached.` : "."}
        </p>
        {plan.problem ? <NotLoaded problem={plan.problem} title="It could not be planned" /> : null}
        {current ? <GateWarning plan={current} verdict="reply" gateId={null} /> : null}
        {current && to.length > 0 ? <PlanWarnings plan={current} /> : null}
      </Confirm>
    </div>
  );
}

function Sent({ id }: { id: string }): ReactNode {
  const { records, problem } = useRecords("followups", { key: id });
  return (
    <div role="status" className="flex flex-col items-start gap-3 py-3">
      <NotLoaded problem={problem} answer={records} />
      <div data-rows className="w-full space-y-1">
        {records?.map((record) => (
          <FollowUpRow key={record.id} record={record} />
        ))}
      </div>
      <FollowUpsButton />
    </div>
  );
}
