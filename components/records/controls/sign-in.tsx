"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { callApi, requestProblemOf } from "@/components/records/live/api";
import { Bracket } from "@/components/ui/bracket";
import { Form, TextField } from "@/components/ui/field";
import { Failure, Notice } from "@/components/ui/notice";
import { Pill } from "@/components/ui/pill";
import { OIDC_PATH, SIGN_IN_FAILURES } from "@/lib/api/access";

const LINK_EXPIRED = "That link has been used, or is over a day old.";

function refusalIn(params: URLSearchParams): string | null {
  if (params.has("spent")) return LINK_EXPIRED;
  return new Map(Object.entries(SIGN_IN_FAILURES)).get(params.get("failed") ?? "") ?? null;
}

export interface SignInFormProps {
  sessionEnded: boolean;
  /** The form offers to drop the ended session, and to read on without a key. */
  readsWithoutKey: boolean;
  /** The host name of the team's identity provider. */
  provider: string | null;
}

/** This form must not use live data, since it is also shown to visitors who may read nothing. */
export function SignInForm({
  sessionEnded,
  readsWithoutKey,
  provider,
}: SignInFormProps): ReactNode {
  const params = useSearchParams();
  const [key, setKey] = useState("");
  const [refusal, setRefusal] = useState(refusalIn(params));

  async function enterAfter(request: Promise<unknown>): Promise<void> {
    try {
      await request;
      const next = new URL(params.get("next") ?? "/", location.origin);
      location.assign(next.origin === location.origin ? next.href : "/");
    } catch (error) {
      setRefusal(requestProblemOf(error).message);
    }
  }

  return (
    <Bracket tone="orange">
      <Form
        className="mx-auto flex max-w-md flex-col gap-3 py-6"
        onSubmit={() =>
          enterAfter(callApi("POST session", { body: { key: key.replace(/^.*token=/, "") } }))
        }
      >
        <h2 className="caps text-figure text-sand">Sign in</h2>
        {sessionEnded ? (
          <Notice title="Your session has ended" tone="warn">
            An operator ended it, or it ran out.
          </Notice>
        ) : null}
        {provider === null ? null : (
          <Pill
            tone="orange"
            onClick={() => {
              const next = encodeURIComponent(params.get("next") ?? "/");
              location.assign(new URL(`${OIDC_PATH}?next=${next}`, location.origin));
            }}
          >
            Sign in with {provider}
          </Pill>
        )}
        <p className="text-muted">
          Open the link that Compositor printed when it started, or paste a key. For a new link, run{" "}
          <code className="whitespace-nowrap text-ink">compositor sign-in</code> on its machine. If
          you gave the server a port or a data directory, give them to that command too.
        </p>
        <TextField
          label="Key"
          type="password"
          autoComplete="current-password"
          required
          value={key}
          onChange={setKey}
        />
        {refusal ? <Failure title="Not signed in">{refusal}</Failure> : null}
        <div className="flex flex-wrap justify-end gap-1">
          {readsWithoutKey ? (
            <Pill tone="slate" onClick={() => void enterAfter(callApi("DELETE session", {}))}>
              Read without a key
            </Pill>
          ) : null}
          <Pill type="submit" tone="sand" className="w-28">
            Sign in
          </Pill>
        </div>
      </Form>
    </Bracket>
  );
}
