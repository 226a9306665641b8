import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import protobuf from "protobufjs";
import { Refusal } from "@/lib/errors/refusal";
import { parseOrRefuse } from "@/lib/errors/validation";
import { bodyBytesOf } from "@/server/api/http/body";
import { causeOf } from "@/server/platform/errors";
import { decode, parseJson } from "@/server/platform/json-file";
import { OtlpExport } from "./export";

const MOST_BYTES = 16 * 2 ** 20;
const PROTOBUF = "application/x-protobuf";

/** The fields of OTLP's messages that are read here, under their numbers in its specification. */
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Value { oneof value { string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4; } }
  message Attribute { string key = 1; Value value = 2; }
  message Resource { repeated Attribute attributes = 1; }
  message Status { string message = 2; int32 code = 3; }
  message Span {
    bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
    fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
    repeated Attribute attributes = 9; Status status = 15;
  }
  message LogRecord {
    fixed64 time_unix_nano = 1; Value body = 5; repeated Attribute attributes = 6;
    fixed64 observed_time_unix_nano = 11; string event_name = 12;
  }
  message ScopeSpans { repeated Span spans = 2; }
  message ScopeLogs { repeated LogRecord log_records = 2; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message ResourceLogs { Resource resource = 1; repeated ScopeLogs scope_logs = 2; }
  message traces { repeated ResourceSpans resource_spans = 1; }
  message logs { repeated ResourceLogs resource_logs = 1; }
  message PartialSuccess { int64 rejected = 1; string error_message = 2; }
  message Answer { PartialSuccess partial_success = 1; }
`);

type Signal = "traces" | "logs";

function isProtobuf({ headers }: IncomingMessage): boolean {
  return headers["content-type"]?.startsWith(PROTOBUF) ?? false;
}

/** OTLP's JSON writes ids in hexadecimal, so bytes from protobuf are given the same form. */
function fromProtobuf(signal: Signal, bytes: Buffer): unknown {
  const type = root.lookupType(signal);
  const json = JSON.stringify(type.toObject(type.decode(bytes), { longs: String, bytes: String }));
  return JSON.parse(json, (key, value: unknown) =>
    key.endsWith("Id") && typeof value === "string"
      ? Buffer.from(value, "base64").toString("hex")
      : value,
  );
}

/** Reads an export, in JSON or protobuf and gzipped or not. */
export async function readExport(signal: Signal, request: IncomingMessage): Promise<OtlpExport> {
  const { "content-type": type = "", "content-encoding": encoding = "identity" } = request.headers;
  if (!isProtobuf(request) && !type.startsWith("application/json"))
    throw new Refusal(415, `Send application/json or ${PROTOBUF}.`);
  if (encoding !== "gzip" && encoding !== "identity")
    throw new Refusal(415, "Send it gzipped, or not compressed.");
  const sent = await bodyBytesOf(request, MOST_BYTES);
  let value: unknown;
  try {
    const bytes =
      encoding === "gzip" ? await promisify(gunzip)(sent, { maxOutputLength: MOST_BYTES }) : sent;
    value = isProtobuf(request) ? fromProtobuf(signal, bytes) : parseJson(decode(bytes)).value;
  } catch (error) {
    throw new Refusal(400, `The export cannot be read: ${causeOf(error)}.`);
  }
  return parseOrRefuse(OtlpExport, value);
}

/** Tells the exporter how many of its spans or events said nothing about a run. */
export function exportAnswer(signal: Signal, request: IncomingMessage, skipped: number): Response {
  const errorMessage =
    "Only spans with gen_ai attributes, the root spans that end their runs, and Claude Code's events with a session.id, are kept.";
  if (!isProtobuf(request)) {
    const count = { [signal === "traces" ? "rejectedSpans" : "rejectedLogRecords"]: skipped };
    return Response.json(skipped > 0 ? { partialSuccess: { ...count, errorMessage } } : {});
  }
  const answer = skipped > 0 ? { partialSuccess: { rejected: skipped, errorMessage } } : {};
  const bytes = root.lookupType("Answer").encode(answer).finish();
  return new Response(new Uint8Array(bytes), { headers: { "content-type": PROTOBUF } });
}
