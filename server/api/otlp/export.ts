import { z } from "zod";

const scalar = z.union([z.string(), z.number(), z.boolean()]).optional();
const Value = z
  .object({ stringValue: scalar, intValue: scalar, doubleValue: scalar, boolValue: scalar })
  .nullish()
  .transform(
    (value) => value?.stringValue ?? value?.intValue ?? value?.doubleValue ?? value?.boolValue,
  );

function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

const Attributes = listOf(z.object({ key: z.string(), value: Value })).transform(
  (all) => new Map(all.map(({ key, value }) => [key, value])),
);
export type Attributes = z.infer<typeof Attributes>;

/** Nanoseconds since 1970, as milliseconds. OTLP writes 0 for a time that is not known. */
const Time = z.coerce
  .number()
  .min(0)
  .max(2 ** 64)
  .default(0)
  .transform((nanoseconds) => Math.round(nanoseconds / 1e6));
const id = z.string().max(200).default("");
const resource = z.object({ attributes: Attributes }).nullish();

const Span = z.object({
  traceId: id,
  spanId: id,
  parentSpanId: id,
  startTimeUnixNano: Time,
  endTimeUnixNano: Time,
  attributes: Attributes,
  status: z.object({ code: scalar, message: scalar }).nullish(),
});
export type Span = z.infer<typeof Span>;

const LogRecord = z.object({
  timeUnixNano: Time,
  observedTimeUnixNano: Time,
  eventName: z.string().optional(),
  body: Value,
  attributes: Attributes,
});
type LogRecord = z.infer<typeof LogRecord>;

/** What is read of an OTLP export of spans or of events. */
export const OtlpExport = z.object({
  resourceSpans: listOf(
    z.object({ resource, scopeSpans: listOf(z.object({ spans: listOf(Span) })) }),
  ),
  resourceLogs: listOf(
    z.object({ resource, scopeLogs: listOf(z.object({ logRecords: listOf(LogRecord) })) }),
  ),
});
export type OtlpExport = z.infer<typeof OtlpExport>;
