// /replay: plays a record file back, without sending it anywhere.

import { readRecord } from "../replay/record.js";
import { showReplay } from "../replay/screen.js";
import { h, setText } from "../ui/dom.js";
import { explain } from "../ui/format.js";
import { showPage } from "../ui/page.js";

/** @param {Visit} visit */
export function show(visit) {
  const problem = h("p", { class: "problem", role: "alert" });
  /** @param {File} [file] */
  async function open(file) {
    try {
      if (file) showReplay(readRecord(await file.text()), visit, false);
    } catch (error) {
      setText(problem, `${explain(error)}.`);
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
    "A record is the file that a replay downloads, or that skippy export prints.",
  );
  showPage(
    "Open a record",
    "narrow",
    h("section", "panel", h("h1", "", "Open a record"), about, target, problem),
  );
}
