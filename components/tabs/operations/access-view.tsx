"use client";

import type { ReactNode } from "react";
import { NotAllowed } from "@/components/records/controls/confirm";
import {
  type NotificationState,
  useNotificationState,
  wantNotifications,
} from "@/components/records/controls/notifications";
import { leaveForSignIn } from "@/components/records/live/api";
import { useCaller } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { useResource } from "@/components/records/live/use-resource";
import { Columns, Stack } from "@/components/ui/layout";
import { Failure } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { KeysPanel, NewKeyPanel } from "./keys-panel";
import { PeoplePanel } from "./people-panel";

function You(): ReactNode {
  const { name, role, audience } = useCaller();
  const { send, refusal } = useCommand();
  const sees = audience === "full" ? "You see every tier." : "You see the public and shared tiers.";

  async function signOut(): Promise<void> {
    if (await send("DELETE session", {})) leaveForSignIn();
  }

  return (
    <Panel title="You" tone="sand">
      {name === null ? (
        <NotAllowed reason={`You are not signed in. ${sees}`} />
      ) : (
        <>
          <p>
            Signed in as {name}, with the {role} role. {sees}
          </p>
          <Pill tone="slate" onClick={() => void signOut()} className="min-w-28 self-start">
            Sign out
          </Pill>
        </>
      )}
      {refusal ? <Failure title="Still signed in">{refusal}</Failure> : null}
    </Panel>
  );
}

const NOTIFICATIONS: Record<NotificationState, string> = {
  on: "This browser notifies you while a Compositor tab is open.",
  off: "This browser does not notify you.",
  blocked: "This browser blocks notifications from here. Allow them in its site settings.",
  unavailable: "This browser offers notifications only over HTTPS or on localhost.",
};

function Alerts(): ReactNode {
  const state = useNotificationState();
  return (
    <Panel
      title="Alerts"
      tone="peach"
      note="A critical request, a halted or newly stale agent, or a deadline that is near raises red alert."
    >
      <p>{NOTIFICATIONS[state]}</p>
      {state === "on" || state === "off" ? (
        <Pill
          tone={state === "on" ? "slate" : "sand"}
          onClick={() => void wantNotifications(state === "off")}
          className="self-start"
        >
          {state === "on" ? "Stop notifying me" : "Notify me"}
        </Pill>
      ) : null}
    </Panel>
  );
}

function SigningKey(): ReactNode {
  const { data, problem } = useResource("GET public-key", {});
  return (
    <Panel
      title="Signing key"
      tone="lilac"
      note="Verdicts, webhooks and audit exports are signed with Ed25519. This is the public half."
    >
      <pre className="rounded-2xl bg-well p-3 whitespace-pre-wrap select-all">
        {data?.publicKey ?? problem?.message}
      </pre>
    </Panel>
  );
}

export function AccessView(): ReactNode {
  return (
    <Columns className="lg:grid-cols-3">
      <Stack>
        <You />
        <Alerts />
        <SigningKey />
      </Stack>
      <Stack>
        <PeoplePanel />
        <KeysPanel />
      </Stack>
      <NewKeyPanel />
    </Columns>
  );
}
