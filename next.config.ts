import type { NextConfig } from "next";

/** Only the build and the development server read this file. The build saves it as JSON. */
const config: NextConfig = {
  distDir: process.env.COMPOSITOR_NEXT_DIR ?? ".next",
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
  // The address that Compositor prints. In development Next accepts only `localhost` by itself.
  allowedDevOrigins: ["127.0.0.1"],
  // A page's code is loaded when the page is first opened, so that the server starts sooner.
  experimental: { preloadEntriesOnStart: false },
  images: { unoptimized: true },
  redirects: () => [
    { source: "/pulse", destination: "/", permanent: false },
    { source: "/operations", destination: "/operations/inbox", permanent: false },
    { source: "/settings", destination: "/operations/sources", permanent: false },
  ],
  serverExternalPackages: ["better-sqlite3"],
  // `npm test` checks the types. Next rewrites any tsconfig that does not extend another.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "tsconfig.next.json" },
};

export default config;
