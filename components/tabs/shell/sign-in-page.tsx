import type { ReactNode } from "react";
import { SignInForm } from "@/components/records/controls/sign-in";

interface SignInPageProps {
  sessionEnded: boolean;
  readsWithoutKey: boolean;
}

/** The whole page, for someone who may see nothing yet. */
export function SignInPage({ sessionEnded, readsWithoutKey }: SignInPageProps): ReactNode {
  return (
    <main className="flex h-dvh flex-col justify-center gap-6 p-3">
      <title>Sign in · Compositor</title>
      <h1 className="caps text-center text-display text-orange">Compositor</h1>
      <div>
        <SignInForm sessionEnded={sessionEnded} readsWithoutKey={readsWithoutKey} />
      </div>
    </main>
  );
}
