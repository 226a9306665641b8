import { parentPort, workerData } from "node:worker_threads";
import type { IngestSettings } from "@/server/index/ingest/ingest";
import { startIngest } from "./all-sources";

// eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- see ingest/thread.ts
const settings = workerData as IngestSettings;
const ingest = startIngest(settings, (news) => parentPort?.postMessage(news));

parentPort?.on("message", () => {
  void ingest.catchUp().then(() => parentPort?.postMessage("caught up"));
});
