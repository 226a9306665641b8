import type { Viewport } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { LiveProvider } from "@/components/records/live/provider";
import { Shell } from "@/components/tabs/shell/shell";
import { SignInPage } from "@/components/tabs/shell/sign-in-page";
import { CONTRAST_COOKIE, contrastIn } from "@/components/ui/display/contrast";
import { Document } from "@/components/ui/display/document";
import { currentVisit } from "@/server/api/http/page";
import { FONTS } from "./fonts";
import "./globals.css";

export const viewport: Viewport = { themeColor: "#000000", colorScheme: "dark" };

export default async function RootLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const visit = await currentVisit();
  const contrast = contrastIn((await cookies()).get(CONTRAST_COOKIE)?.value);
  return (
    <Document className={FONTS} remembered={contrast}>
      <head>
        {/* The icon is not in Next's metadata, which is briefly removed when the address changes.
         */}
        <link rel="icon" href="/icon.svg" />
      </head>
      <body>
        {visit.caller ? (
          <LiveProvider {...visit} now={new Date().getTime()}>
            <Shell>{children}</Shell>
          </LiveProvider>
        ) : (
          <SignInPage {...visit} />
        )}
      </body>
    </Document>
  );
}
