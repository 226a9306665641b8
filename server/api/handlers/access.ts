import { ROW_FORMATS } from "@/lib/api/row-formats";
import { Refusal } from "@/lib/errors/refusal";
import type { ACCESS_ROUTES } from "@/lib/routes/access";
import { countWrongKey } from "@/server/api/http/caller";
import type { Handlers } from "@/server/api/http/handler";
import { auditLines } from "@/server/journal/audit-file";
import { download, inChunks } from "@/server/research/export/download";

export const accessHandlers: Handlers<typeof ACCESS_ROUTES> = {
  "GET session": ({ caller }) => caller,
  "POST session": async ({ authenticator, limits, header, response, body }) => {
    const session = await authenticator.keyring.signIn(body.key);
    if (session === null) {
      await countWrongKey(limits, header);
      throw new Refusal(401, "That key is unknown, or was revoked.");
    }
    response.setHeader("set-cookie", authenticator.cookieFor(session, header));
  },
  "DELETE session": async ({ authenticator, header, response }) => {
    const session = authenticator.sessionOf(header);
    // The cookie of a session that has already ended is only cleared.
    const hasEnded = session !== null && authenticator.identify(header) === null;
    if (!hasEnded) authenticator.authorise(header, "viewer");
    await authenticator.keyring.signOut(session ?? "");
    response.setHeader("set-cookie", authenticator.cookieFor(null, header));
  },
  "GET keys": ({ authenticator }) => ({ items: authenticator.keyring.list() }),
  "POST keys": async ({ authenticator, actor, body }) => ({
    ...body,
    key: await authenticator.keyring.create(actor, body.name, body.role),
  }),
  "DELETE keys/{name}": ({ authenticator, actor, params }) =>
    authenticator.keyring.revoke(actor, params.name),
  "GET people": ({ authenticator }) => ({ items: authenticator.keyring.people() }),
  "DELETE people/{name}": ({ authenticator, actor, params }) =>
    authenticator.keyring.signOutPerson(actor, params.name),
  "GET public-key": ({ engine: { signer } }) => ({
    algorithm: "ed25519",
    keyId: signer.keyId,
    publicKey: signer.publicKey,
  }),
  "GET audit/verification": ({ askJson }) => askJson("auditChain"),
  "GET audit/chain": ({ engine }) => {
    const lines = auditLines(engine.journal.links(), engine.signer);
    return download(inChunks(lines, String), ROW_FORMATS.ndjson, "audit.ndjson");
  },
};
