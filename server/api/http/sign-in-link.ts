import { OIDC_PATH } from "@/lib/api/access";

export const SIGN_IN_PATH = "/sign-in";
export const OIDC_CALLBACK_PATH = `${OIDC_PATH}/callback`;

export function signInLink(origin: string, token: string): string {
  return `${origin.replace(/\/$/, "")}${SIGN_IN_PATH}?token=${token}`;
}
