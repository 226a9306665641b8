import type { ReactNode } from "react";
import { SignInForm, type SignInFormProps } from "@/components/records/controls/sign-in";

/** The whole page, for someone who may see nothing yet. */
export function SignInPage(form: SignInFormProps): ReactNode {
  return (
    <main className="flex h-dvh flex-col justify-center gap-6 p-3">
      <title>Sign in · Compositor</title>
      <h1 className="caps text-center text-display text-orange">Compositor</h1>
      <div>
        <SignInForm {...form} />
      </div>
    </main>
  );
}
