"use client";

import type { ReactNode } from "react";
import { Time } from "@/components/records/format/time";
import { CommandPill } from "@/components/records/live/command-pill";
import { useCaller } from "@/components/records/live/provider";
import { useCommand } from "@/components/records/live/use-command";
import { changesKind, useResource } from "@/components/records/live/use-resource";
import { Failure } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { hasRole } from "@/lib/api/access";

/** Lists who is signed in through the identity provider. It is absent while nobody is. */
export function PeoplePanel(): ReactNode {
  const command = useCommand();
  const { data, problem } = useResource(
    "GET people",
    hasRole(useCaller(), "operator") ? {} : null,
    changesKind("audit"),
  );
  if (problem) return <Failure title="The people could not be read">{problem.message}</Failure>;
  if (!data?.items.length) return null;
  return (
    <Panel
      title="People"
      tone="lilac"
      note="They signed in through the identity provider. Someone whose sessions you end can sign in again, until the provider or --oidc-role stops them."
    >
      <ul className="flex flex-col gap-3">
        {data.items.map(({ name, role, expiresAt }) => (
          <li key={name} className="flex items-center justify-between gap-3">
            <p className="min-w-0">
              <span className="font-medium">{name}</span>
              <span className="caption block">
                {role}, expires <Time at={expiresAt} />
              </span>
            </p>
            <CommandPill
              command={command}
              tone="slate"
              aria-label={`Sign out ${name}`}
              onPress={() => command.send("DELETE people/{name}", { name })}
            >
              Sign out
            </CommandPill>
          </li>
        ))}
      </ul>
      {command.refusal ? <Failure title="Still signed in">{command.refusal}</Failure> : null}
    </Panel>
  );
}
