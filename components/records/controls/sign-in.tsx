"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { callApi, requestProblemOf } from "@/components/records/live/api";
import { Bracket } from "@/components/ui/bracket";
import { TextField } from "@/components/ui/field";
import { Failure, Notice } from "@/components/ui/notice";
import { Pill } from "@/components/ui/pill";

const LINK_EXPIRED = "That link has been used, or is over a day old.";

/** The sign-in page for a visitor who may already read. */
export function SignIn(): ReactNode {
  return <SignInForm sessionEnded={false} readsWithoutKey={false} />;
}

interface SignInFormProps {
  sessionEnded: boolean;
  /** Offers to forget the ended session, and read as anyone may. */
  readsWithoutKey: boolean;
}

/** Must not use live data, since the form is also shown to visitors who may read nothing. */
export function SignInForm({ sessionEnded, readsWithoutKey }: SignInFormProps): ReactNode {
  const params = useSearchParams();
  const [key, setKey] = useState("");
  const [refusal, setRefusal] = useState(params.has("spent") ? LINK_EXPIRED : null);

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
    <section data-tone="orange" className="grid h-full place-items-center">
      <Bracket className="w-full max-w-3xl">
        <form
          className="mx-auto flex max-w-md flex-col gap-3 py-6"
          onSubmit={(event) => {
            event.preventDefault();
            void enterAfter(
              callApi("POST session", { body: { key: key.replace(/^.*token=/, "") } }),
            );
          }}
        >
          <h2 className="caps text-figure text-sand">Sign in</h2>
          {sessionEnded ? (
            <Notice title="Your session has ended" tone="warn">
              Its key was revoked, or it ran out.
            </Notice>
          ) : null}
          <p className="text-muted">
            Open the link that Compositor printed when it started, or paste a key. For a new link,
            run <code className="whitespace-nowrap text-ink">compositor sign-in</code> on its
            machine.
          </p>
          <TextField
            label="Key"
            type="password"
            autoComplete="current-password"
            required
            value={key}
            onChange={(event) => setKey(event.target.value)}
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
        </form>
      </Bracket>
    </section>
  );
}
