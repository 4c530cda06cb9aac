import { readdirSync } from "node:fs";

export default {
  logLevel: "error",
  // The project's tsconfig.json would compile JSX for Preact.
  oxc: { jsx: { runtime: "automatic", importSource: "react" } },
  build: {
    reportCompressedSize: false,
    rolldownOptions: { input: readdirSync(import.meta.dirname).filter((name) => name.endsWith(".html")) },
  },
};
