import type { Diagnosis } from "@/lib/diagnostics/model";
import { resultsOf } from "@/lib/diagnostics/results";
import type { InspectedFolder } from "./inspection";
import type { Inventory } from "./inventory";
import type { Survey } from "./survey";

export const REINDEX = "Have the agent rebuild its database from its files.";

/** Where an agent's files, rows, manifests and mesh-state disagree. */
export function driftOf(
  place: InspectedFolder,
  rows: Inventory["messages"],
  { present, messages, manifests, state }: Survey,
): Diagnosis[] {
  const { none, noData } = resultsOf("drift", place.agent);
  if (place.folder === null)
    return [noData("Drift", "Only its database is watched.", "Give its whole folder.")];
  const indexed = new Set(rows?.map(({ path }) => path));
  const sessionOf = (path: string): string => path.split("/")[0] ?? "";
  const figures = [
    ["total_messages", rows?.length],
    ["unprocessed", rows?.filter(({ processed }) => processed === false).length],
  ] as const;
  const compared = figures.flatMap(([name, held]) => {
    const said = state?.number(`transport.${name}`) ?? null;
    return said === null || held === undefined ? [] : { name, said, held };
  });

  return [
    ...(rows === null
      ? [
          noData(
            "Files and database",
            "It has no table of messages to compare its files with.",
            "If it keeps a database, put it in its folder.",
          ),
        ]
      : [
          none(
            "Files without rows",
            messages.filter((path) => !indexed.has(path)),
            {
              severity: "warn",
              found: "message files without a row",
              remedy: `An agent sees only messages that have a row. ${REINDEX}`,
            },
          ),
          none(
            "Rows without files",
            [...indexed].filter((path) => !present.has(path)),
            {
              severity: "warn",
              found: "rows without a file",
              remedy:
                "Restore the files from version control, or a rebuild will lose these messages.",
            },
          ),
        ]),
    ...(manifests.size === 0
      ? [
          noData(
            "Manifests",
            "No session's manifest lists its messages.",
            "Have the agent generate its manifests.",
          ),
        ]
      : [
          none(
            "Listed files",
            [...manifests.values()]
              .flatMap((listed) => [...listed])
              .filter((path) => !present.has(path)),
            {
              severity: "warn",
              found: "missing files that a manifest lists",
              remedy: "Restore the files, or have the agent generate its manifests again.",
            },
          ),
          none(
            "Unlisted files",
            messages.filter((path) => manifests.get(sessionOf(path))?.has(path) === false),
            {
              severity: "warn",
              found: "messages that their manifest leaves out",
              remedy: "Have the agent generate its manifests again.",
            },
          ),
        ]),
    compared.length === 0
      ? noData(
          "Mesh-state",
          "It has no mesh-state and database with figures to compare.",
          "Have the agent export its mesh-state.",
        )
      : none(
          "Mesh-state",
          compared
            .filter(({ said, held }) => said !== held)
            .map(({ name, said, held }) => `${name} is ${said}, against ${held}`),
          {
            severity: "warn",
            found: "figures in its mesh-state that differ from its database",
            remedy:
              "A busy agent is a cycle behind. If it lasts, have the agent export its mesh-state again.",
          },
        ),
  ];
}
