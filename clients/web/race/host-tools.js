// The host's tools, in one dialog that every screen of a match opens.

import { dialog, field, form, notify, toggle } from "../legacy/controls.js";
import { h, setText } from "../legacy/dom.js";
import { overlayLinks } from "../legacy/overlay-links.js";
import { linkBox } from "../legacy/share.js";
import { server } from "../net/connection.js";
import { endButton } from "./ending.js";
import { peopleList } from "./people.js";
import { aboutStandIn, roleOf } from "./roles.js";
import "../css/room.css";

/** @import { Match } from "../legacy/match.js" */

/**
 * It closes by itself when the player stops being a host.
 * @param {Match} match
 */
export function showHostTools(match) {
  const closed = new AbortController();
  const title = h("input", { "aria-label": "Title", placeholder: "Friday night", maxlength: 80 });
  async function rename() {
    await server.ask("title", { party: match.state.party ?? "", title: title.value });
    notify("Saved");
  }
  const naming = form("row joined", rename, "Title", title, h("button", "button", "Save"));
  const lock = toggle(false, (locked) =>
    match.ask("lock", { locked }).catch((error) => {
      lock.checked = match.state.locked;
      notify(error);
    }),
  );
  const [note, end] = [h("p", "muted"), endButton(match)];
  const people = peopleList(match, closed.signal);
  const { party } = match.state;
  const path = party ? `party/${party}` : `m/${match.code}`;
  const box = dialog(
    "Host tools",
    note,
    naming,
    !match.state.tournament && linkBox("Link for friends", path),
    field("Lock: no new players", lock),
    people,
    overlayLinks(path),
    end,
  );
  // On a phone, a focused field would bring up the keyboard over the tools.
  box.querySelector("button")?.focus();
  box.addEventListener("close", () => closed.abort());

  /** @type {(read: () => unknown, draw: () => void) => void} */
  const follow = (read, draw) => match.renderChanges(closed.signal, read, draw);
  follow(
    () => match.party?.title,
    () => Object.assign(title, { value: match.party?.title ?? "" }),
  );
  follow(
    () => match.state.locked,
    () => Object.assign(lock, { checked: match.state.locked }),
  );
  match.render(closed.signal, () => {
    if (!match.hosting) box.close();
    setText(note, aboutStandIn(match));
    note.hidden = !match.standIn;
    naming.hidden = !match.party || roleOf(match, server.player) === "stand-in";
    end.hidden = !["countdown", "racing"].includes(match.state.phase);
  });
}
