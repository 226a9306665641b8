/**
 * JavaScript, since Next would compile a TypeScript one at every start.
 * @type {import("next").NextConfig}
 */
const config = {
  distDir: process.env.COMPOSITOR_NEXT_DIR ?? ".next",
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
  // The address that Compositor prints. In development Next accepts only `localhost` by itself.
  allowedDevOrigins: ["127.0.0.1"],
  images: { unoptimized: true },
  serverExternalPackages: ["better-sqlite3"],
  // `npm test` checks the types. Next rewrites any tsconfig that does not extend another.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "tsconfig.next.json" },
};

export default config;
