import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { valueFilter } from "@/components/records/format/list-params";
import { LongText } from "@/components/records/format/long-text";
import { Term } from "@/components/records/format/term";
import { Time } from "@/components/records/format/time";
import { isMoment } from "@/components/records/format/time-words";
import { filterColumns } from "@/components/records/list/choices";
import { useSeesAllTiers } from "@/components/records/live/provider";
import { Anchor } from "@/components/ui/anchor";
import type { Kind } from "@/lib/model/record";
import { LONGEST } from "@/lib/text/cut";
import { labelOf, valueInWords } from "@/lib/text/words";
import { numberInWords } from "./number-words";

export type Field = [name: string, value: unknown];

const MOST_LISTED = 20;
const MOST_OBJECTS = 100;

function isEmpty(value: unknown): boolean {
  return value === null || (Array.isArray(value) && value.length === 0);
}

function FieldValue({ kind, field }: { kind?: Kind; field: Field }): ReactNode {
  const [name, value] = field;
  if (Array.isArray(value)) {
    if (value.length > MOST_LISTED && value.every((item) => typeof item === "string")) {
      return <LongText text={value.join(", ")} />;
    }
    if (value.length > MOST_OBJECTS) return <LongText text={JSON.stringify(value, null, 1)} />;
    return value.map((item: unknown, index) => (
      <div key={index}>
        <FieldValue kind={kind} field={[name, item]} />
      </div>
    ));
  }
  if (typeof value === "object" && value !== null) {
    return Object.entries(value)
      .filter(([, part]) => !isEmpty(part))
      .map((part: Field) => (
        <div key={part[0]} className="flex gap-2">
          <span className="flex-none text-muted">{labelOf(part[0])}</span>
          <div className="min-w-0">
            <FieldValue field={part} />
          </div>
        </div>
      ));
  }
  if (typeof value === "number") return numberInWords(name, value);
  if (typeof value === "boolean") return valueInWords(value);
  if (typeof value !== "string") return null;
  if (isMoment(value)) return <Time at={value} form="full" />;
  if (!kind || value.length > LONGEST.line || !filterColumns(kind).includes(name))
    return <LongText text={value} />;
  return (
    <Anchor
      href={listHref(name === "facets" ? "records" : kind, valueFilter(name, value))}
      className="link hover:text-sand"
    >
      {value}
    </Anchor>
  );
}

/** A list of fields. A value that lists can filter by links to the records that share it. */
export function FieldList({ kind, fields }: { kind?: Kind; fields: Field[] }): ReactNode {
  const whyAbsent = useSeesAllTiers() ? "Not in the source" : "Withheld, or not in the source";
  const absent = fields.filter(([, value]) => value === null).map(([name]) => labelOf(name));
  return (
    <dl className="grid grid-cols-[--spacing(28)_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1 md:grid-cols-[--spacing(36)_minmax(0,1fr)]">
      {fields
        .filter(([, value]) => !isEmpty(value))
        .map((field) => (
          <div key={field[0]} className="contents">
            <dt className="caps text-label text-lilac">
              <Term field={field[0]} />
            </dt>
            <dd>
              <FieldValue kind={kind} field={field} />
            </dd>
          </div>
        ))}
      {absent.length > 0 ? (
        <div className="contents">
          <dt className="caps text-label text-slate">No data</dt>
          <dd className="text-muted">
            {whyAbsent}: {absent.join(", ")}
          </dd>
        </div>
      ) : null}
    </dl>
  );
}
