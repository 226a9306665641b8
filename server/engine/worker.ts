import { parentPort, workerData } from "node:worker_threads";
import { startIngest } from "./ingest";
import type { Settings } from "./settings";

// eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- sent by in-worker.ts
startIngest(workerData as Settings, (news) => parentPort?.postMessage(news));
