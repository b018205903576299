// Bundles clients/web into clients/web/dist. With --watch, it does so again after each change.
// scripts/build_web.py runs this, after finding Node and installing the packages.

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as esbuild from "esbuild";
import { CLIENT, english, writeTypes } from "./catalogue.js";
import { hashOf, languages, OPTIONS } from "./options.js";
import { previewWords } from "./previews.js";

const DIST = join(CLIENT, "dist");
const watching = process.argv.includes("--watch");

const source = (path) => readFileSync(join(CLIENT, path));

/** Compile a script that runs by itself, with these values for its constants. */
function compile(path, constants, options) {
  const define = Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]);
  const settings = { minify: true, charset: "utf8", define: Object.fromEntries(define) };
  const files = { entryPoints: [join(CLIENT, path)], bundle: true, write: false, tsconfigRaw: {} };
  return esbuild.buildSync({ ...settings, ...files, ...options }).outputFiles[0].text;
}

/** The page. It holds the script that reports a failed load, with its words in every language. */
function page(script, style, translated) {
  const original = english();
  const keys = Object.keys(original).filter((key) => key.startsWith("shell.boot."));
  const known = translated.map(({ tag, name, messages }) => {
    const words = Object.fromEntries(keys.map((key) => [key, messages[key] ?? original[key]]));
    return [tag, { file: name, manifest: manifestName(tag), words }];
  });
  const constants = { LANGUAGES: Object.fromEntries(known) };
  const parts = {
    script,
    style,
    icon: `data:image/svg+xml,${encodeURIComponent(source("icon.svg"))}`,
    boot: compile("shell/boot.js", constants, { target: "es5" }).trim(),
  };
  return `${source("index.html")}`.replace(/\{\{(\w+)\}\}/g, (all, name) => parts[name] ?? all);
}

const manifestName = (tag) => (tag === "en" ? "app.webmanifest" : `app.${tag}.webmanifest`);

/** What a phone shows when the game is put on its home screen. */
function manifest({ tag, messages }) {
  const original = JSON.parse(source("app.webmanifest"));
  const description = messages["server.preview_site"];
  return JSON.stringify(description ? { ...original, lang: tag, description } : original);
}

/** All that is served, by name, with the page last. */
function filesOf(bundled) {
  const files = new Map(bundled.map(({ path, contents }) => [basename(path), contents]));
  const translated = languages();
  for (const { name, text } of translated) files.set(name, text);
  for (const language of translated) files.set(manifestName(language.tag), manifest(language));
  files.set("previews.json", JSON.stringify(previewWords(translated)));
  const pictures = readdirSync(join(CLIENT, "pictures")).map((name) => `pictures/${name}`);
  for (const path of ["icon.svg", ...pictures]) files.set(path, source(path));

  const main = (type) => [...files.keys()].find((name) => name.match(`^main-.*\\.${type}$`));
  const [script, style] = [`static/${main("js")}`, `static/${main("css")}`];
  const html = page(script, style, translated);
  const version = hashOf(html);
  const offline = { VERSION: version, FILES: [script, style] };
  return files
    .set("sw.js", compile("shell/service-worker.js", offline, { target: OPTIONS.target }))
    .set("version.json", JSON.stringify(version))
    .set("index.html", html.replace("{{version}}", version));
}

/** A server may be reading the folder, so each file is replaced whole, and old ones go last. */
function write(files) {
  mkdirSync(join(DIST, "pictures"), { recursive: true });
  for (const [name, contents] of files) {
    writeFileSync(join(DIST, `${name}.new`), contents);
    renameSync(join(DIST, `${name}.new`), join(DIST, name));
  }
  for (const entry of readdirSync(DIST, { withFileTypes: true }))
    if (entry.isFile() && !files.has(entry.name)) rmSync(join(DIST, entry.name));
}

const site = {
  name: "site",
  setup(build) {
    // These reach the site without being imported, so watch mode has to be told of them.
    const unbundled = ["index.html", "shell/boot.js", "shell/service-worker.js", "app.webmanifest"];
    build.onLoad({ filter: /web[\\/]main\./ }, () => ({
      watchFiles: unbundled.map((path) => join(CLIENT, path)),
    }));
    build.onEnd(({ errors, outputFiles }) => {
      if (errors.length) return;
      writeTypes();
      write(filesOf(outputFiles));
    });
  },
};

const options = {
  ...OPTIONS,
  entryPoints: [join(CLIENT, "main.tsx")],
  outdir: DIST,
  entryNames: "[name]-[hash]",
  minify: !watching,
  sourcemap: watching && "inline",
  write: false,
  logLevel: watching ? "info" : "warning",
  plugins: [...OPTIONS.plugins, site],
};

if (watching) await (await esbuild.context(options)).watch();
else
  await esbuild.build(options).catch(({ message }) => {
    console.error(message);
    process.exitCode = 1;
  });
