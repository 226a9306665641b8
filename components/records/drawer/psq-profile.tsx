import type { ReactNode } from "react";
import { Meter } from "@/components/ui/meter";
import { Notice } from "@/components/ui/notice";
import { PSQ_DIMENSIONS, PSQ_TOP } from "@/lib/companions/psq";
import type { PsqProfile } from "@/lib/model/kinds/psq-scores";
import { rounded } from "@/lib/psychometrics/formulas";
import { formatNumber, inWords } from "@/lib/text/words";

/** With fewer decimal places, a confidence just under the threshold would be rounded up to it. */
const PLACES = 3;

function Composite({ composite, scale, status, usable }: PsqProfile): ReactNode {
  if (usable === false) {
    return (
      <Notice title="The composite is not usable" tone="warn">
        Its scorer says so{status === null ? "." : `: ${status}.`}
      </Notice>
    );
  }
  if (composite === null) return <p className="text-muted">No composite was given.</p>;
  return (
    <p>
      <span className="caps mr-2 text-figure text-tone">{formatNumber(composite)}</span>
      composite{scale === null ? null : `, on a scale of ${scale}`}
      {status === null ? null : ` (${status})`}
    </p>
  );
}

/** Shows all ten dimensions, including those that were not scored. */
export function PsqScores({ profile }: { profile: PsqProfile }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <Composite {...profile} />
      <table className="w-full wrap-normal tabular-nums">
        <thead className="caps text-left text-label text-muted">
          <tr>
            <th className="font-normal">Dimension</th>
            <th colSpan={2} className="px-2 font-normal">
              Score, 0 to {PSQ_TOP}
            </th>
            <th className="text-right font-normal">Confidence</th>
          </tr>
        </thead>
        <tbody>
          {PSQ_DIMENSIONS.map((name) => {
            const found = profile.dimensions.find(({ dimension }) => dimension === name);
            const doubtful = found?.meetsThreshold === false;
            return (
              <tr key={name} data-tone={doubtful ? "slate" : "lilac"}>
                <th scope="row" className="py-0.5 text-left font-normal">
                  {inWords(name)}
                </th>
                {found ? (
                  <>
                    <td className="w-1/3 px-2">
                      <Meter share={found.score / PSQ_TOP} />
                    </td>
                    <td title={found.rawScore === null ? undefined : `Raw score ${found.rawScore}`}>
                      {rounded(found.score, PLACES)}
                    </td>
                    <td className="text-right whitespace-nowrap">
                      {doubtful ? <span className="text-warn">low </span> : null}
                      {found.confidence === null ? "not stated" : rounded(found.confidence, PLACES)}
                    </td>
                  </>
                ) : (
                  <td colSpan={3} className="px-2 text-slate">
                    not scored
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
      <p className="text-muted">
        “Low” is under the scorer’s own threshold. The scores are the scorer’s, and describe a text,
        not a person.
      </p>
      {profile.limitations.length === 0 ? (
        <Notice title="No limitations stated">That does not mean that there are none.</Notice>
      ) : (
        profile.limitations.map(({ severity, description }, place) => (
          <Notice
            key={place}
            title={severity === null ? "Limitation" : `Limitation: ${severity}`}
            tone="rose"
          >
            {description}
          </Notice>
        ))
      )}
    </div>
  );
}
