import type { Viewport } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { LiveProvider } from "@/components/live/provider";
import { Shell } from "@/components/shell/shell";
import { currentSnapshot } from "@/server/http/page";
import "./globals.css";

export const viewport: Viewport = { themeColor: "#000000", colorScheme: "dark" };

export default async function RootLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  await connection();
  const snapshot = await currentSnapshot();
  return (
    <html lang="en">
      <head>
        {/* Not in the metadata, which Next takes down for a moment as the address changes. */}
        <link rel="icon" href="/icon.svg" />
      </head>
      <body>
        <LiveProvider snapshot={snapshot} now={new Date().getTime()}>
          <Shell>{children}</Shell>
        </LiveProvider>
      </body>
    </html>
  );
}
