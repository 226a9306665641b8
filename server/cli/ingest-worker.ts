import { parentPort, workerData } from "node:worker_threads";
import { type IngestSettings, startIngest } from "@/server/index/ingest/ingest";

// eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- sent by in-worker.ts
const settings = workerData as IngestSettings;
const ingest = startIngest(settings, (news) => parentPort?.postMessage(news));

parentPort?.on("message", () => {
  void ingest.catchUp().then(() => parentPort?.postMessage("caught up"));
});
