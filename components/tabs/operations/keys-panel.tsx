"use client";

import { type ReactNode, useState } from "react";
import { Confirm, NotAllowed } from "@/components/records/controls/confirm";
import { Time } from "@/components/records/format/time";
import { leaveForSignIn } from "@/components/records/live/api";
import { useCaller } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import { Choice } from "@/components/ui/choice";
import { TextField } from "@/components/ui/field";
import { Failure, Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { hasRole, type KeyInfo, type Role, ROLES } from "@/lib/api/access";
import type { Audience } from "@/lib/model/tier";

const MAY: Record<Role, string> = {
  viewer: "Reads the public and shared tiers, without the subjects and bodies of messages.",
  reporter:
    "An agent of this name. It reads as a viewer does, reports and asks, and never decides.",
  researcher: "Reads everything, runs SQL, and keeps queries and lineage links.",
  operator: "Also decides, pauses, changes budgets and manages keys.",
};

const WITHOUT_KEY: Record<Audience, string> = {
  full: "Anyone on this machine reads every tier without one, so a viewer's or reporter's key hides nothing, and revoking a key does not stop its holder reading. To change that, start Compositor with --public or --allow-host.",
  open: "Anyone reads the public and shared tiers without one, so a viewer's key adds nothing.",
};

function KeyRow({ info }: { info: KeyInfo }): ReactNode {
  const command = useCommand();
  const [asking, setAsking] = useState(false);
  const own = useCaller().name === info.name;

  async function revoke(): Promise<void> {
    if ((await command.send("DELETE keys/{name}", { name: info.name })) && own) leaveForSignIn();
  }

  return (
    <li
      data-tone={info.role === "operator" ? "orange" : "lilac"}
      className="stripe flex flex-col gap-2 py-1.5"
    >
      <div className="flex items-center justify-between gap-3">
        <p>
          <span className="font-medium">{info.name}</span>
          <span className="caption block">
            {info.role}, made <Time at={info.createdAt} form="relative" /> by {info.createdBy}
          </span>
        </p>
        {asking || command.whyNotAllowed ? null : (
          <Pill tone="slate" aria-label={`Revoke ${info.name}`} onClick={() => setAsking(true)}>
            Revoke
          </Pill>
        )}
      </div>
      {asking ? (
        <Confirm
          command={command}
          label="Revoke for good"
          focusOn="cancel"
          tone="warn"
          onConfirm={revoke}
          onCancel={() => setAsking(false)}
        >
          <p className="text-muted">
            Its sessions and open streams end at once{own ? ", and this one is among them" : ""}.
          </p>
        </Confirm>
      ) : null}
    </li>
  );
}

export function KeysPanel(): ReactNode {
  const allowed = hasRole(useCaller(), "operator");
  const { data, problem } = useResource("GET keys", allowed ? {} : null, changesKind("audit"));
  return (
    <Panel
      title="Keys"
      tone="blue"
      note="Only a hash of each key is kept. Send one as a bearer token, or sign in with it."
    >
      {allowed ? null : <NotAllowed reason="Keys are listed for operators only." />}
      {problem ? <Failure title="The keys could not be read">{problem.message}</Failure> : null}
      <ul className="flex flex-col gap-1">
        {data?.items.map((info) => (
          <KeyRow key={`${info.name} ${info.createdAt}`} info={info} />
        ))}
      </ul>
    </Panel>
  );
}

export function NewKeyPanel(): ReactNode {
  const command = useCommand();
  const { withoutKey } = useCaller();
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("viewer");
  const [made, setMade] = useState<{ name: string; key: string; at: number } | null>(null);
  // Only a list that was fetched after the key was made can show that it has been revoked.
  const keys = useResource("GET keys", made && { version: made.at }, changesKind("audit"));
  if (made && !keys.stale && !keys.data?.items.some((each) => each.name === made.name))
    setMade(null);

  async function make(): Promise<void> {
    const sent = await command.send("POST keys", { body: { name, role } });
    if (!sent) return;
    setMade({ ...sent.answer, at: Date.now() });
    setName("");
  }

  return (
    <Panel title="A new key" tone="orange">
      {withoutKey === null ? null : (
        <Notice title="Reading needs no key here" tone={withoutKey === "full" ? "warn" : "slate"}>
          {WITHOUT_KEY[withoutKey]}
        </Notice>
      )}
      <Confirm command={command} label="Make the key" onConfirm={make}>
        <TextField label="Name" required maxLength={64} value={name} onChange={setName} />
        <Choice
          label="Role"
          options={ROLES.map((each) => [each, each] as const)}
          value={role}
          onChange={setRole}
        />
        <p className="text-muted">{MAY[role]}</p>
      </Confirm>
      {made ? (
        <Notice title={`The key of ${made.name}`} tone="good">
          <output className="text-ink select-all">{made.key}</output>
          <p>Copy it now. It is not shown again.</p>
        </Notice>
      ) : null}
    </Panel>
  );
}
