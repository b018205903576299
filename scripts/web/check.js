// What Biome and `tsc` can't know of the web client: that its messages are sound and in use, that
// imports run downward, and that it needs nothing that its oldest browsers lack.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import {
  CLIENT,
  english,
  englishFiles,
  readJson,
  translations,
  valuesOf,
  writeTypes,
} from "./catalogue.js";
import { translationFaults } from "./translations.js";

/** A folder imports only from itself and from those after it. */
const LAYERS =
  `shell home party match overlay tournament replay viewer race club lesson solo play board
  ui net rules text base`.split(/\s+/);

/** What Safari 15.4 or Chromium 103 lacks, and esbuild can't lower, with what to use instead. */
const TOO_NEW = {
  css: [
    [/light-dark\(|color-mix\(/, "a token from ui/tokens.css"],
    [/:has\(|:dir\(/, "a class or an attribute that the component sets"],
    [/@container|\dcq[a-z]+\b|subgrid/, "a media query, or a size that the script sets"],
    [/(?<![\w-])(translate|rotate|scale):/, "transform"],
    [/\d[dsl]v[hw]\b/, "vh, or position: fixed with inset: 0"],
    [/overflow(-[xy])?: clip/, "overflow: hidden"],
  ],
  script: [
    [/\.(toSorted|toReversed|toSpliced|with)\(/, "a copy, as in [...rows].sort()"],
    [/AbortSignal\.(timeout|any)/, "base/timers"],
    [/popover|[ .]inert\b/i, "ui/menu or ui/dialog"],
    [
      /groupBy|withResolvers|canParse|(?<!window\.)CompressionStream|requestIdleCallback|\(\?<[=!]/,
      "older means",
    ],
  ],
};
const ONE_SIDED = /(margin|padding|border)-(left|right)|(text-align|float): (left|right)/;

function sourcesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "dist" ? [] : sourcesIn(path);
    return /(?<!\.d)\.([jt]sx?|css)$/.test(path) ? { path, text: readFileSync(path, "utf8") } : [];
  });
}

function* checkEnglish(sources) {
  const code = sources.map(({ text }) => text).join("\n");
  // As in t(`status.${status}`), where `tsc` checks that each key exists.
  const families = [...code.matchAll(/`(\w+\.[\w.]*)\$\{/g)].map(([, start]) => start);
  for (const file of englishFiles()) {
    const folder = basename(dirname(file));
    for (const key of Object.keys(readJson(file))) {
      if (!key.startsWith(`${folder}.`)) yield `${file}: ${key} must begin with "${folder}."`;
      if (!code.includes(`"${key}"`) && !families.some((start) => key.startsWith(start)))
        yield `${file}: nothing uses ${key}`;
    }
  }
}

function* checkTranslations() {
  const original = english();
  for (const [key, message] of Object.entries(original)) valuesOf(key, message);
  for (const [tag, messages] of Object.entries(translations())) {
    yield* translationFaults(tag, messages, original);
    const missing = Object.keys(original).filter((key) => !(key in messages));
    if (missing.length) console.log(`${tag}.json leaves these in English: ${missing.join(", ")}`);
  }
}

function* checkImports({ path, text }) {
  const folder = dirname(relative(CLIENT, path));
  if (folder === ".") return;
  if (!LAYERS.includes(folder)) yield `${path}: give ${folder} a place in LAYERS, in this script`;
  for (const [, other] of text.matchAll(/(?:from |import[ (])"\.\.\/(\w+)\/.*(?<!\.css|\.json)"/g))
    if (LAYERS.indexOf(other) < LAYERS.indexOf(folder)) yield `${path}: may not import ${other}`;
}

function* checkFeatures({ path, text }) {
  const isStyle = path.endsWith(".css");
  for (const [pattern, instead] of TOO_NEW[isStyle ? "css" : "script"]) {
    const [found] = pattern.exec(text) ?? [];
    if (found) yield `${path}: "${found}" is too new for some browsers: use ${instead}`;
  }
  const [side] = (isStyle && ONE_SIDED.exec(text)) || [];
  if (side) yield `${path}: "${side}" is wrong from right to left: use a logical property`;
}

writeTypes();
const sources = sourcesIn(CLIENT);
const problems = [
  ...checkEnglish(sources),
  ...checkTranslations(),
  ...sources.flatMap((source) => [...checkImports(source), ...checkFeatures(source)]),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length ? 1 : 0;
