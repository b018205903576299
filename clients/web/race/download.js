// A table's download. The server writes the file, so it is the one that `skippy results` prints.

import { button } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { server } from "../net/connection.js";
import { saveFile } from "../ui/save-file.js";

/**
 * A heading with a button that saves the standings of a match, party, series or tournament.
 * @type {(heading: HTMLElement, code: string, series?: boolean) => HTMLElement}
 */
export function withDownload(heading, code, series = false) {
  const save = async () => {
    const { csv = "" } = await server.ask("results", { code, series, csv: true });
    saveFile(`skippy-${code}.csv`, csv, "text/csv");
  };
  return h("div", "row spread", heading, button("Download CSV", save, "chip"));
}
