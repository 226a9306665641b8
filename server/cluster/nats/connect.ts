import { readFileSync } from "node:fs";
import { unescape } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import {
  jetstream,
  type JetStreamClient,
  jetstreamManager,
  type JetStreamManager,
} from "@nats-io/jetstream";
import {
  type Authenticator,
  connect,
  credsAuthenticator,
  errors,
  type NatsConnection,
  nkeyAuthenticator,
  type NodeConnectionOptions,
} from "@nats-io/transport-node";
import { causeOf, codeOf } from "@/server/platform/errors";
import { decode } from "@/server/platform/json-file";
import type { NatsSettings } from "@/server/platform/settings";
import { RETRY_MS } from "./retry";

const REQUEST_TIMEOUT_MS = 3000;
const ROOM_FOR_HEADERS = 512;

export interface NatsClients {
  nats: NatsConnection;
  js: JetStreamClient;
  manager: JetStreamManager;
  /** How many servers keep each newly created stream. */
  copies: number;
  isUp: () => boolean;
  /** How many bytes of data the server takes in one message. */
  mostBytes: () => number;
}

export interface ConnectOptions {
  /** The client's name in the server's monitoring. Replies arrive under `_INBOX.NAME`. */
  name: string;
  /** How long to retry the first connection. After that, the client reconnects without limit. */
  patienceMs: number;
  quiet?: boolean;
}

function read(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${causeOf(error)}.`, { cause: error });
  }
}

function loginOf(file: string): Authenticator {
  const text = `${decode(read(file)).replaceAll("\r", "")}\n`;
  if (text.includes("USER JWT")) return credsAuthenticator(Buffer.from(text));
  const seed = /\bSU[A-Z2-7]{56}\b/.exec(text)?.[0];
  if (seed) return nkeyAuthenticator(Buffer.from(seed));
  throw new Error(`${file} holds neither NATS credentials nor the seed of a user's NKey.`);
}

function optionsOf({ servers, creds, ca, cert, key }: NatsSettings): NodeConnectionOptions {
  const urls = servers.map((server) => new URL(server));
  const login = urls.find(({ username }) => username !== "");
  // Unlike `decodeURIComponent`, this accepts a password with a bare percent sign.
  const [user, pass] = [login?.username, login?.password].map((part) => unescape(part ?? ""));
  const tls = Object.entries({ ca, cert, key }).flatMap(([name, file]): [string, string][] =>
    file === undefined ? [] : [[name, read(file).toString()]],
  );
  const secure = tls.length > 0 || urls.some(({ protocol }) => protocol === "tls:");
  return {
    servers: urls.map(({ host }) => host),
    ...(user && (pass ? { user, pass } : { token: user })),
    ...(creds !== undefined && { authenticator: loginOf(creds) }),
    ...(secure && { tls: Object.fromEntries(tls) }),
    // Only the addresses that the operator gave are ever contacted.
    ignoreClusterUpdates: true,
    ignoreAuthErrorAbort: true,
    maxReconnectAttempts: -1,
    reconnectTimeWait: RETRY_MS,
    pingInterval: 3000,
    timeout: 5000,
  };
}

/**
 * Whether a retry may help. It does for an absent server, but not for a refused login or
 * certificate.
 */
function isTransient(error: unknown): boolean {
  const cause = error instanceof Error ? error.cause : null;
  if ([error, cause].some((each) => /CERT|TLS|SSL|SIGNATURE/.test(codeOf(each)))) return false;
  return (
    error instanceof errors.TimeoutError ||
    (error instanceof errors.ConnectionError && !/\btls\b/i.test(error.message)) ||
    /^(ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|ECONN)/.test(codeOf(error))
  );
}

async function dial(
  settings: NatsSettings,
  { name, patienceMs }: ConnectOptions,
): Promise<NatsConnection> {
  const options = { ...optionsOf(settings), name, inboxPrefix: `_INBOX.${name}` };
  const where = [options.servers].flat().join(", ");
  const end = performance.now() + patienceMs;
  for (let tries = 0; ; tries++) {
    try {
      return await connect(options);
    } catch (error) {
      const message = `Cannot connect to NATS at ${where}: ${causeOf(error).trim()}.`;
      if (!isTransient(error) || performance.now() > end)
        throw new Error(message, { cause: error });
      if (tries === 0) console.warn(`${message} Trying again.`);
      await sleep(RETRY_MS);
    }
  }
}

export async function connectNats(
  settings: NatsSettings,
  connectOptions: ConnectOptions,
): Promise<NatsClients> {
  const nats = await dial(settings, connectOptions);
  let up = true;
  void (async () => {
    for await (const status of nats.status()) {
      if (status.type === "error") console.warn(`NATS reports an error: ${status.error.message}`);
      if (status.type !== "disconnect" && status.type !== "reconnect") continue;
      up = status.type === "reconnect";
      if (!connectOptions.quiet)
        console.warn(`${up ? "Reached" : "Lost"} NATS at ${status.server}.`);
    }
  })();

  const options = { timeout: REQUEST_TIMEOUT_MS, checkAPI: false };
  return {
    nats,
    js: jetstream(nats, options),
    manager: await jetstreamManager(nats, options),
    copies: settings.copies ?? (nats.info?.cluster ? 3 : 1),
    isUp: () => up && !nats.isClosed(),
    mostBytes: () => (nats.info?.max_payload ?? Infinity) - ROOM_FOR_HEADERS,
  };
}
