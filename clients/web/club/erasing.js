// The panel with which a player erases themselves.

import { button, confirmThen, panel } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { server } from "../net/connection.js";

export function erasePanel() {
  const { player } = server;
  const ask = () =>
    confirmThen(
      `Erase ${server.name}?`,
      "Your name, chat, rating and history go from this server, for all your devices. Your moves " +
        "stay in replays, without your name. Files that others have saved are out of reach. " +
        "This can't be undone.",
      "Erase for good",
      () => server.ask("erase", { player }),
    );
  const about = h("p", "muted", "Remove your name and chat from this server, and start anew.");
  return panel("Your data", h("div", "stack", about, button("Erase my profile", ask)));
}
