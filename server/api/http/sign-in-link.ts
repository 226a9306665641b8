export const SIGN_IN_PATH = "/sign-in";

export function signInLink(origin: string, token: string): string {
  return `${origin.replace(/\/$/, "")}${SIGN_IN_PATH}?token=${token}`;
}
