import { connection } from "next/server";
import type { ReactNode } from "react";
import { SignInForm } from "@/components/records/controls/sign-in";
import { providerName } from "@/server/api/http/page";

/** The sign-in page for a visitor who may already read. */
export default async function SignIn(): Promise<ReactNode> {
  await connection();
  return <SignInForm sessionEnded={false} readsWithoutKey={false} provider={providerName()} />;
}
