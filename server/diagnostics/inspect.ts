import { basename } from "node:path";
import { z } from "zod";
import type { Diagnosis } from "@/lib/diagnostics/model";
import { verdictsOn } from "@/lib/diagnostics/verdicts";
import { canonicalName, HUMAN } from "@/lib/names";
import { causeOf } from "@/server/failure";
import { checkSignature } from "@/server/journal/signature";
import { contentIds } from "@/server/sources/files/content-id";
import { isMessage } from "@/server/sources/files/message-file";
import { partiesIn } from "@/server/sources/values/envelope";
import { type Fields, fieldsOf } from "@/server/sources/values/fields";
import { type Holdings, holdingsOf, sessionFiles } from "./holdings";

/** One agent's folder, or a lone database. */
export const Place = z.object({
  agent: z.string(),
  folder: z.string().nullable(),
  databases: z.array(z.string()),
});
export type Place = z.infer<typeof Place>;

export const Inspection = z.object({
  places: z.array(Place),
  /** Level 1, and not 2. */
  thorough: z.boolean(),
  publicKey: z.string().nullable(),
  scratch: z.string(),
});
export type Inspection = z.infer<typeof Inspection>;

const REINDEX = "Have the agent rebuild its database from its files.";

interface Survey {
  present: Set<string>;
  messages: string[];
  manifests: Map<string, Set<string>>;
  state: Fields | null;
  ids: { stated: number; unverified: string[] };
  signatures: Record<"valid" | "invalid" | "unsigned" | "unchecked", string[]>;
}

/** One pass over the files of a folder. */
function survey(
  { agent, folder }: Place,
  rows: Holdings["messages"],
  { thorough, publicKey }: Inspection,
): Survey {
  const rowIds = new Map(rows?.map(({ path, cid }) => [path, cid]));
  const found: Survey = {
    present: new Set(),
    messages: [],
    manifests: new Map(),
    state: null,
    ids: { stated: 0, unverified: [] },
    signatures: { valid: [], invalid: [], unsigned: [], unchecked: [] },
  };
  for (const { path, session, name, json } of folder === null ? [] : sessionFiles(folder)) {
    found.present.add(path);
    if (!json) continue;
    const fields = fieldsOf(json.value, "utc");
    if (/^manifest\.json$/i.test(name)) {
      const listed = fields
        .list("messages")
        .flatMap((each) =>
          typeof each === "string" ? each : (fields.of(each).text("filename", "file") ?? []),
        );
      if (listed.length > 0)
        found.manifests.set(
          session.normalize(),
          new Set(listed.map((each) => `${session}/${basename(each)}`.normalize())),
        );
    } else if (session === "local-coordination" && /^(heartbeat|mesh-state)-/i.test(name)) {
      if (name === `mesh-state-${agent}.json`) found.state = fields;
    } else if (isMessage(fields)) {
      // Agents do not index their halts and escalations.
      if (session !== "local-coordination") found.messages.push(path);
      if (!thorough) continue;
      const stated = (fields.text("message_cid") ?? rowIds.get(path))
        ?.replace(/^sha256:/, "")
        .toLowerCase();
      if (stated) found.ids.stated++;
      if (stated && !contentIds(json.text).includes(stated)) found.ids.unverified.push(path);
      if (canonicalName(partiesIn(fields, "from", "from_agent")[0] ?? "", new Map()) !== HUMAN)
        continue;
      const signed = fields.raw("signature.value") !== null;
      const checked = !signed
        ? "unsigned"
        : publicKey === null
          ? "unchecked"
          : checkSignature(json, publicKey);
      found.signatures[
        checked === "valid" && fields.raw("session_id") !== session ? "invalid" : checked
      ].push(path);
    }
  }
  return found;
}

function driftOf(
  place: Place,
  rows: Holdings["messages"],
  { present, messages, manifests, state }: Survey,
): Diagnosis[] {
  const { none, noData } = verdictsOn("drift", place.agent);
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

function authenticityOf(agent: string, { ids, signatures }: Survey): Diagnosis[] {
  const { none, noData } = verdictsOn("integrity", agent);
  const { valid, invalid, unsigned, unchecked } = signatures;
  const content =
    ids.stated === 0
      ? noData(
          "Content ids",
          "No message file has a stated content id.",
          "Have the agent record message_cid when it indexes a message.",
        )
      : none("Content ids", ids.unverified, {
          severity: "warn",
          found: "content ids that do not match their file",
          remedy:
            "They are unverified, which is no proof of tampering. Compare the files with version control.",
        });
  return [
    content,
    valid.length + invalid.length + unchecked.length === 0
      ? noData(
          "Signatures",
          "It holds no signed message.",
          "Verdicts given in Compositor are signed.",
        )
      : unchecked.length > 0
        ? noData(
            "Signatures",
            `There is no key to check ${unchecked.length} signed messages with.`,
            "Give the server's --data-dir.",
          )
        : none("Signatures", invalid, {
            severity: "fail",
            found: "signatures that do not hold",
            remedy:
              "The file was changed or moved, or another Compositor signed it. Compare it with the audit log before any agent acts on it.",
          }),
    none("Unsigned verdicts", unsigned, {
      severity: "warn",
      found: "unsigned messages from the human",
      remedy: "Confirm that a person wrote them, and give verdicts through Compositor.",
    }),
  ];
}

async function inspectPlace(place: Place, inspection: Inspection): Promise<Diagnosis[]> {
  const { none } = verdictsOn("integrity", place.agent);
  const findings: Diagnosis[] = [];
  let rows: Holdings["messages"] = null;
  for (const file of place.databases) {
    const { messages, soundness } = await holdingsOf(
      file,
      inspection.scratch,
      inspection.thorough,
    ).catch((error: unknown): Holdings => ({
      messages: null,
      soundness: { faults: [causeOf(error)], orphans: [] },
    }));
    rows ??= messages;
    if (!soundness) continue;
    const name = basename(file);
    findings.push(
      none(`Integrity of ${name}`, soundness.faults, {
        severity: "fail",
        found: "faults",
        remedy:
          "Stop the agent, keep a copy of the file, and restore it from a backup or rebuild it.",
      }),
    );
    if (soundness.faults.length > 0) continue;
    findings.push(
      none(`Orphans in ${name}`, soundness.orphans, {
        severity: "warn",
        found: "rows whose parent is missing",
        remedy: REINDEX,
      }),
    );
  }
  const files = survey(place, rows, inspection);
  const authenticity =
    inspection.thorough && place.folder !== null ? authenticityOf(place.agent, files) : [];
  return [...driftOf(place, rows, files), ...findings, ...authenticity];
}

/** Levels 2 and 1. It reads every file, so a server has another process do it. */
export async function inspect(inspection: Inspection): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const place of inspection.places) {
    const own = await inspectPlace(place, inspection).catch((error: unknown) => [
      verdictsOn("drift", place.agent).none("Readable folder", [causeOf(error)], {
        severity: "fail",
        found: "errors while reading it",
        remedy: "Mend its permissions.",
      }),
    ]);
    findings.push(...own);
  }
  return findings;
}
