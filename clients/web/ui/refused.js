// Says why the server will not let this browser in, and lets the person put it right.

import { randomKey } from "../base/storage.js";
import { server } from "../net/connection.js";
import { button, confirmThen, field, form } from "./controls.js";
import { fill, h } from "./dom.js";
import { explain } from "./format.js";
import { go } from "./router.js";

const panel = h("aside", { class: "panel refused", "aria-label": "Not connected" });

/** Shows over any page until the server accepts `hello`. A game alone goes on under it. */
export function showRefusal() {
  const reason = explain(server.refusal);
  const name = h("input", { value: server.name, required: true, autocomplete: "nickname" });
  /** @param {string} [token] */
  const tryAgain = (token) =>
    server.tryAgain(name.value, token).catch((error) => {
      // A new refusal draws this panel again.
      if (!server.refusal) throw error;
    });
  const startOver = () =>
    confirmThen(
      "Start as a new player?",
      "This browser gives up its profile, with the rating and history.",
      "Start over",
      () => tryAgain(randomKey()),
    );
  fill(
    panel,
    h("h2", "", "The server did not let you in"),
    h("p", { role: "alert" }, `${reason}.`),
    form(
      "row start",
      tryAgain,
      field("Connect as", name),
      h("button", "button primary large", "Connect"),
      reason.includes("token") && button("Start as a new player", startOver, "large"),
    ),
  );
  document.body.append(panel);
  name.focus();
}

/** Once the server is reached, take the panel away, and load again a page that failed for it. */
export function clearRefusal() {
  if (!panel.isConnected) return;
  panel.remove();
  if (document.querySelector(".page.failure"))
    go(location.href, { replace: true, state: history.state });
}
