import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import Provider from "oidc-provider";
import { freePorts } from "@/testing/nats";

export const CLIENT = { id: "compositor", secret: "the client's secret" };

const ACCOUNTS: Record<string, object> = {
  ana: { email: "Ana@reef.example", email_verified: true, groups: ["ops"] },
  bo: { email: "bo@reef.example", email_verified: true },
  stranger: { email: "cy@other.example", email_verified: true, groups: ["guests"] },
  unverified: { email: "bo@reef.example", email_verified: false },
};

/** A real OpenID provider on loopback. Its sign-in page has a link for each account. */
export async function startProvider(
  origins: string[],
): Promise<{ issuer: string; stop: () => void }> {
  const [port = 0] = await freePorts(1);
  const issuer = `http://127.0.0.1:${port}`;
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.id,
        client_secret: CLIENT.secret,
        redirect_uris: origins.map((origin) => `${origin}/sign-in/oidc/callback`),
      },
    ],
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...ACCOUNTS[sub] }) }),
  });

  async function interact(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const accountId = new URL(request.url ?? "", issuer).searchParams.get("as");
    if (accountId === null) {
      const links = Object.keys(ACCOUNTS).map((name) => `<a href="?as=${name}">${name}</a>`);
      response.setHeader("content-type", "text/html").end(links.join(" "));
      return;
    }
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope("openid email profile groups");
    const consent = { grantId: await grant.save() };
    await provider.interactionFinished(request, response, { login: { accountId }, consent });
  }

  const answer = provider.callback();
  const server = createServer((request, response) => {
    if (request.url === "/favicon.ico") response.writeHead(204).end();
    else void (request.url?.startsWith("/interaction/") ? interact : answer)(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { issuer, stop: () => server.close().closeAllConnections() };
}
