// How esbuild compiles the web client, for the bundle and for the tests.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { catalogueFiles, english, ROOT, translations } from "./catalogue.js";
import { PSEUDO, pseudoLanguage } from "./pseudo.js";

/** Eight characters that change with the text. A file with them in its name is cached for good. */
export const hashOf = (text) =>
  createHash("sha256").update(text).digest("hex").slice(0, 8).toUpperCase();

/** Every language but English, as `{tag, messages, name, text}`; the last two are of its file. */
export function languages() {
  const all = { ...translations(), [PSEUDO]: pseudoLanguage(english()) };
  return Object.entries(all).map(([tag, messages]) => {
    const text = JSON.stringify(messages);
    return { tag, messages, name: `${tag}-${hashOf(text)}.json`, text };
  });
}

const data = {
  name: "data",
  setup(build) {
    build.onResolve({ filter: /\/catalogue$/ }, () => ({ path: "catalogue", namespace: "text" }));
    build.onLoad({ filter: /./, namespace: "text" }, () => {
      const languageFiles = Object.fromEntries(languages().map(({ tag, name }) => [tag, name]));
      const contents = JSON.stringify({ english: english(), languageFiles });
      return { contents, loader: "json", watchFiles: catalogueFiles() };
    });
    // The table is large and few pages need it, so it stays a file of its own.
    build.onLoad({ filter: /confusables\.js$/ }, ({ path }) => ({
      contents: readFileSync(path),
      loader: build.initialOptions.outdir ? "copy" : "js",
    }));
  },
};

export const OPTIONS = {
  absWorkingDir: ROOT,
  bundle: true,
  format: "esm",
  target: ["safari15.4", "ios15.4", "chrome103", "firefox102"],
  charset: "utf8",
  jsx: "automatic",
  jsxImportSource: "preact",
  // An installation has no tsconfig.json, and must get the same bundle.
  tsconfigRaw: {},
  loader: { ".svg": "dataurl" },
  plugins: [data],
};
