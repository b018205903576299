// The home page's box for any code or link: a party's, a race's, a series' or a device's.

import { server } from "../net/connection.js";
import { form, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { go } from "../ui/router.js";

const PAGES = { match: "m", party: "party", series: "s", tournament: "t" };
// Of a device's code, and of a recovery key.
const LINKING_LENGTHS = [8, 24];

export function codeBox() {
  const input = h("input", {
    "aria-label": "Race code",
    placeholder: "K7QM3X",
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  async function join() {
    const link = input.value.match(/\/((?:[mcst]|party)\/\w+)/);
    if (link) return go(link[1]);
    const typed = input.value.replace(/[\s\p{P}]/gu, "");
    if (LINKING_LENGTHS.includes(typed.length))
      return (await import("./devices.js")).linkDevices(typed);
    const { code, kind } = await server.ask("resolve", { code: typed });
    go(`${PAGES[kind]}/${code}`);
  }
  return panel(
    "Got a code?",
    h("p", "muted", "Join your friends, watch a race, or see its replay."),
    form("row joined", join, input, h("button", "button", "Join")),
  );
}
