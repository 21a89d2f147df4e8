import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";

// The window shows text from pages and models, so it may load nothing from outside itself.
// Vite's development server needs inline scripts, hence only in builds.
const contentPolicy: Plugin = {
  name: "content-policy",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: {
        "http-equiv": "Content-Security-Policy",
        content: "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'",
      },
    },
  ],
};

export default defineConfig({
  plugins: [react(), contentPolicy],
  server: { hmr: { protocol: "ws", host: "localhost" }, fs: { allow: [".", "../build/appicon.svg"] } },
  test: { testTimeout: 60_000 },
  // Everything loads from the program's own file, so the size of a chunk costs no download.
  build: { chunkSizeWarningLimit: 1000, assetsInlineLimit: 0 },
});
