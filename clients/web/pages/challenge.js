// /c/CODE: the same deal as a finished match, against its players' recorded games.

import { server } from "../net/connection.js";
import { raceAtOnce } from "../race/create.js";
import { standingsTable } from "../race/standings.js";
import { form, linkButton, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { nameField } from "../ui/name.js";
import { showMessage, showPage } from "../ui/page.js";
import { linkBox } from "../ui/share.js";

/** @param {Visit} visit */
export async function show({ param, signal }) {
  const { match, phase, standings = [], settings } = await server.ask("look", { match: param });
  if (signal.aborted) return;
  if (phase !== "finished") {
    const live = linkButton("Go to the race", `m/${match}`, "primary");
    return showMessage("Not yet", "a race becomes a challenge once it has finished", live);
  }
  const name = nameField();
  async function race() {
    await name.save();
    await raceAtOnce({ ghosts: match });
  }
  const task = `You get the same cards, and race to ${settings.goal} home against these games, played back at their own pace.`;
  showPage(
    "Challenge",
    "narrow",
    h(
      "section",
      "panel",
      h("h1", "", "Can you beat this?"),
      h("p", "muted", task),
      standingsTable(standings),
      form("stack", race, name.element, h("button", "button primary large", "Race the ghosts")),
    ),
    panel("Challenge a friend", linkBox("Challenge link", `c/${match}`)),
  );
}
