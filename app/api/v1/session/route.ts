import { SignInBody } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import { countWrongKey } from "@/server/api/http/admit";
import { bodyOf } from "@/server/api/http/body";
import { reading, unguarded } from "@/server/api/http/route";

export const GET = reading(({ caller }) => caller);

export const POST = unguarded(async ({ gatekeeper, limits, request, header }) => {
  const session = await gatekeeper.keyring.signIn((await bodyOf(request, SignInBody)).key);
  if (session === null) {
    await countWrongKey(limits, header);
    throw new Refusal(401, "That key is unknown, or was revoked.");
  }
  return new Response(null, {
    status: 204,
    headers: { "set-cookie": gatekeeper.cookieFor(session, header) },
  });
});

export const DELETE = unguarded(async ({ gatekeeper, header }) => {
  // The cookie of a session that has already ended is only cleared.
  const hasEnded = gatekeeper.sessionOf(header) !== null && gatekeeper.identify(header) === null;
  if (!hasEnded) gatekeeper.authorise(header, "viewer");
  await gatekeeper.keyring.signOut(gatekeeper.sessionOf(header) ?? "");
  return new Response(null, {
    status: 204,
    headers: { "set-cookie": gatekeeper.cookieFor(null, header) },
  });
});
