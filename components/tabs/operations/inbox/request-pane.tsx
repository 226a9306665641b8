import { type ReactNode, useEffect, useRef } from "react";
import { RequestPanel } from "@/components/records/controls/request";
import { Links } from "@/components/records/drawer/links";
import { REQUEST } from "@/components/records/format/hrefs";
import { Tags } from "@/components/records/format/tags";
import { useRecord } from "@/components/records/list/use-record";
import { NotLoaded } from "@/components/records/live/not-loaded";
import { editAddress, useAddress } from "@/components/ui/address";
import { Columns, Stack } from "@/components/ui/layout";
import { Panel } from "@/components/ui/panel";
import { Pill, PillLink } from "@/components/ui/pill";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { otherCaveats } from "@/lib/text/mask";

/** The panels beside a request, each with what it says when it is empty. */
const SIDE_PANELS = {
  Claims: "It makes no claims.",
  "Open flags": "It has no open flags.",
  Thread: "It is in no thread.",
};

/** One request in the inbox, with its linked records and a way on to the `next` one. */
export function RequestPane({ id, next }: { id: string; next: string | undefined }): ReactNode {
  const address = useAddress();
  const { data: approval, problem } = useRecord("approvals", id);
  const owner = useRef<HTMLDivElement>(null);
  const showNext = next === undefined ? undefined : (): void => editAddress({ [REQUEST]: next });
  useShortcuts(owner, { n: showNext });
  // A link may hold an older id of the request. Lists have only the present id, so switch to it.
  const presentId = approval?.id ?? id;
  useEffect(() => {
    if (presentId !== id) editAddress({ [REQUEST]: presentId }, "replace");
  }, [presentId, id]);

  // After the operator's own verdict, Enter goes on to the next request. A colleague's verdict must
  // not move the focus to that button, since the operator may still be typing.
  const hasSubmitted = useRef(false);
  const status = approval?.status;
  useEffect(() => {
    const pane = owner.current;
    const isElsewhere = document.activeElement !== document.body && !pane?.matches(":focus-within");
    if (!hasSubmitted.current || isElsewhere || status === "pending") return;
    // There is one button for phones and one for wide screens. The hidden one ignores this.
    for (const button of pane?.querySelectorAll<HTMLElement>("[aria-keyshortcuts=n]") ?? [])
      button.focus();
  }, [status]);

  return (
    <div
      ref={owner}
      onSubmit={() => (hasSubmitted.current = true)}
      onInput={() => (hasSubmitted.current = false)}
      className="flex flex-col gap-3"
    >
      <div className="flex justify-between gap-1 lg:hidden">
        <PillLink tone="slate" href={address.hrefWith({ [REQUEST]: null })}>
          All requests
        </PillLink>
        {showNext ? (
          <Pill tone="sand" aria-keyshortcuts="n" onClick={showNext}>
            Next request
          </Pill>
        ) : null}
      </div>
      <NotLoaded
        problem={problem}
        answer={approval}
        title={approval ? "This is an earlier reading" : "This request could not be read"}
      />
      {approval ? (
        <Columns className="lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
          <Stack>
            <div className="flex flex-col gap-1">
              <h2 className="text-title leading-8 font-medium">
                {cutTo(approval.subject, LONGEST.heading)}
              </h2>
              <Tags record={approval} />
              {otherCaveats(approval.caveats).map((caveat) => (
                <p key={caveat} className="text-warn">
                  {caveat}
                </p>
              ))}
              {showNext && approval.status !== "pending" ? (
                <Pill
                  tone="sand"
                  aria-keyshortcuts="n"
                  onClick={showNext}
                  className="mt-2 self-start max-lg:hidden"
                >
                  Next request
                </Pill>
              ) : null}
            </div>
            <RequestPanel target={approval} />
          </Stack>
          <Stack>
            {Object.entries(SIDE_PANELS).map(([label, none]) => {
              const group = approval.links.find((each) => each.label === label);
              return group ? (
                <Links key={label} group={group} />
              ) : (
                <Panel key={label} title={label} tone="slate" note={none} />
              );
            })}
          </Stack>
        </Columns>
      ) : null}
    </div>
  );
}
