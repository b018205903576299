// /replay: plays a record file back, once the server has verified it.

import { h, setText } from "../legacy/dom.js";
import { explain } from "../legacy/format.js";
import { showPage } from "../legacy/page.js";
import { verifiedText } from "../replay/file.js";
import { readRecord } from "../replay/record.js";
import { showReplay } from "../replay/screen.js";

/** @param {Visit} visit */
export function show(visit) {
  const problem = h("p", { class: "problem", role: "alert" });
  const status = h("p", { class: "muted", role: "status" });
  /** @type {File | null} */
  let chosen = null;
  /** @param {File} [file] */
  async function open(file) {
    if (!file) return;
    chosen = file;
    setText(problem, "");
    setText(status, `Checking ${file.name}…`);
    try {
      const text = await verifiedText(file);
      if (chosen === file && !visit.signal.aborted) showReplay(readRecord(text), visit, false);
    } catch (error) {
      if (chosen !== file) return;
      setText(status, "");
      setText(problem, `${explain(error)}.`);
      // So that the same file, once mended, can be chosen again.
      input.value = "";
    }
  }
  const input = h("input", { type: "file", onchange: () => open(input.files?.[0]) });
  const target = h("label", "drop", "Drop a record here, or choose one", input);
  target.ondragover = (event) => event.preventDefault();
  target.ondrop = (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  };
  const about = h(
    "p",
    "muted",
    "A record is the file that a replay downloads, or that skippy export prints. The server checks it, and keeps nothing.",
  );
  showPage(
    "Open a record",
    "narrow",
    h("section", "panel", h("h1", "", "Open a record"), about, target, status, problem),
  );
}
