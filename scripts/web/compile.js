// For the tests: compiles the TypeScript on standard input, with all that it imports, and prints it.
// Imports are relative to the repository's root. The argument is the format, `iife` or `esm`.

import { readFileSync } from "node:fs";
import * as esbuild from "esbuild";
import { ROOT } from "./catalogue.js";
import { OPTIONS } from "./options.js";

const format = process.argv[2];
await esbuild.build({
  ...OPTIONS,
  stdin: { contents: readFileSync(0, "utf8"), resolveDir: ROOT, loader: "ts" },
  format,
  globalName: "exported",
  loader: { ...OPTIONS.loader, ".css": "empty" },
  ...(format === "esm" && { target: "node18", external: ["node:*", "happy-dom"] }),
});
