// How esbuild compiles the web client, for the bundle and for the tests.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { catalogueFiles, compiled, english, ROOT, translations } from "./catalogue.js";
import { PSEUDO, pseudoLanguage } from "./pseudo.js";

/** Eight characters that change with the text. A file with them in its name is cached for good. */
export const hashOf = (text) =>
  createHash("sha256").update(text).digest("hex").slice(0, 8).toUpperCase();

// The page itself holds the first kind, and only the server needs the second.
const NOT_FETCHED = /^(en:)?(shell\.boot\.|server\.preview_)/;

const compileAll = (entries) =>
  Object.fromEntries(entries.map(([key, message]) => [key, compiled(key, message)]));

/** Every language, as `{tag, messages, name, text}`; the last two are of the browser's file. */
export function languages() {
  const original = english();
  const all = { en: original, ...translations(), [PSEUDO]: pseudoLanguage(original) };
  return Object.entries(all).map(([tag, messages]) => {
    const entries = Object.entries(original).map(([key, message]) =>
      key in messages ? [key, messages[key]] : [`en:${key}`, message],
    );
    const fetched = entries.filter(([key]) => !NOT_FETCHED.test(key));
    const text = JSON.stringify(compileAll(fetched));
    return { tag, messages, name: `${tag}-${hashOf(text)}.json`, text };
  });
}

const data = {
  name: "data",
  setup(build) {
    build.onResolve({ filter: /\/catalogue$/ }, () => ({ path: "catalogue", namespace: "text" }));
    build.onLoad({ filter: /./, namespace: "text" }, () => {
      const languageFiles = Object.fromEntries(languages().map(({ tag, name }) => [tag, name]));
      // A test of one module has no page to fetch English for it.
      const builtIn = build.initialOptions.outdir ? {} : compileAll(Object.entries(english()));
      const contents = JSON.stringify({ builtIn, languageFiles });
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
