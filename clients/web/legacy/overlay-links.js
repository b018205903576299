// The links to a broadcast, folded away until a host asks for them.

import { h } from "./dom.js";
import { linkBox } from "./share.js";

/** @param {string} path Of a match, a party or a tournament. */
export const overlayLinks = (path) =>
  h(
    "details",
    "",
    h("summary", "", "Stream it, or put it on a big screen"),
    h(
      "div",
      "stack",
      h("p", "muted", "Standings on a clear background, for a browser source in OBS:"),
      linkBox("Overlay link", `${path}/overlay`),
      h("p", "muted", "Boards and standings, directed by themselves. Neither page shows a code."),
      linkBox("Big screen link", `${path}/overlay?full`),
    ),
  );
