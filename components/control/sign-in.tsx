"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Bracket } from "@/components/lcars/bracket";
import { TextField } from "@/components/lcars/field";
import { Failure } from "@/components/lcars/notice";
import { Pill } from "@/components/lcars/pill";
import { sendJson, troubleOf } from "@/components/live/api";

const SPENT = "That link has been used, or is over a day old.";

/** Needs nothing of the mesh, since it is also all that a stranger sees. */
export function SignIn(): ReactNode {
  const params = useSearchParams();
  const [key, setKey] = useState("");
  const [refusal, setRefusal] = useState(params.has("spent") ? SPENT : null);

  async function signIn(): Promise<void> {
    try {
      await sendJson("session", { key: key.replace(/^.*token=/, "") });
      const next = new URL(params.get("next") ?? "/", location.origin);
      location.assign(next.origin === location.origin ? next.href : "/");
    } catch (error) {
      setRefusal(troubleOf(error).message);
    }
  }

  return (
    <section data-tone="orange" className="grid h-full place-items-center">
      <Bracket className="w-full max-w-3xl">
        <form
          className="mx-auto flex max-w-md flex-col gap-3 py-6"
          onSubmit={(event) => {
            event.preventDefault();
            void signIn();
          }}
        >
          <h2 className="caps text-figure text-sand">Sign in</h2>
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
          <Pill type="submit" tone="sand" className="w-28 self-end">
            Sign in
          </Pill>
        </form>
      </Bracket>
    </section>
  );
}
