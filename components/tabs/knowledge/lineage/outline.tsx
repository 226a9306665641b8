import type { ReactNode } from "react";
import { Anchor } from "@/components/ui/anchor";
import { useShowMore } from "@/components/ui/show-more-list";
import type { Lineage } from "@/lib/lineage/model";
import { type Branch, outlineOf } from "@/lib/lineage/outline";
import { linkReasonOf, linkStatusOf } from "@/lib/lineage/wording";
import { useFocusHref } from "./focus";

const AT_A_TIME = 100;

/** The graph as nested lists, for keyboards and screen readers. */
export function Outline({ lineage }: { lineage: Lineage }): ReactNode {
  const ids = lineage.traces.map(({ id }) => id);
  const sections =
    ids.length === 0
      ? [
          {
            title: "Each decision, with what derives from it",
            branches: outlineOf(lineage, "children"),
          },
        ]
      : [
          { title: "What it derives from", branches: outlineOf(lineage, "parents", ids) },
          { title: "What derives from it", branches: outlineOf(lineage, "children", ids) },
        ];
  return (
    <div data-primary className="min-h-0 flex-auto overflow-auto">
      <div data-rows className="flex flex-col gap-4">
        {sections.map(({ title, branches }) => (
          <section key={title} aria-label={title}>
            <h3 className="caps mb-1 text-label text-sand">{title}</h3>
            <Branches branches={branches} />
          </section>
        ))}
      </div>
    </div>
  );
}

function Branches({ branches }: { branches: Branch[] }): ReactNode {
  const focusHref = useFocusHref();
  const [shown, more] = useShowMore(branches, AT_A_TIME);
  if (branches.length === 0) return null;
  return (
    <ul>
      {shown.map(({ decision, edge, rest, branches: below }) => (
        <li
          key={decision.id}
          className={edge ? "ml-1 border-l-2 border-rule pl-2 md:pl-4" : "mb-2"}
        >
          <Anchor
            data-row
            href={focusHref(decision)}
            className="block min-w-48 px-1 py-1 hover:bg-well focus-visible:bg-well"
          >
            <span className="font-medium text-lilac">{decision.key}</span>{" "}
            <span className="caption">
              {[edge ? linkStatusOf(edge) : decision.agent, rest].filter(Boolean).join(", ")}
            </span>
            {edge ? <span className="block text-muted">{linkReasonOf(edge)}</span> : null}
          </Anchor>
          <Branches branches={below} />
        </li>
      ))}
      {more ? <li>{more}</li> : null}
    </ul>
  );
}
