// Starts the client: applies the options, connects, and shows the page for the address.

import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/controls.css";
import { computed, effect } from "@preact/signals";
import { render } from "preact";
import { BASE } from "./base/address";
import { server } from "./net/connection";
import { restoreIdentity } from "./net/identity-cookie";
import { followRecognitions } from "./net/recognition";
import { showOverlay } from "./overlay/page";
import { App } from "./shell/app";
import { followIdentity } from "./shell/identity";
import { keepForOffline, reloadWhenOutdated } from "./shell/offline";
import { adoptOldSaves } from "./solo/game";
import { isRightToLeft, language, speak, speakAnyKept } from "./text/language";
import { guardTyping } from "./ui/keys";
import { applyOptions, options } from "./ui/options";
import { startRouter } from "./ui/router";
import { guardAgainstSlips } from "./ui/slips";
import { unlockSoundOnInput } from "./ui/sound";

const root = document.documentElement;

const path = location.pathname.slice(new URL(BASE).pathname.length);
const [, overlayKind, overlayCode] = /^(m|party|t)\/([^/]+)\/overlay\/?$/.exec(path) ?? [];

/** Resolves once the first language is there, or with false if none could be had. */
async function followLanguage() {
  // OBS has no Options, so an overlay's link can name its language.
  const linked = overlayKind && new URLSearchParams(location.search).get("lang");
  const chosen = computed(() => linked || options.value.language);
  const speakChosen = () => speak(chosen.value);
  const first = new Promise((spoken) => effect(() => void speakChosen().then(spoken)));
  if (!(await first) && !(await speakAnyKept())) return false;
  effect(() => {
    root.lang = language.value.locale;
    root.dir = isRightToLeft.value ? "rtl" : "ltr";
  });
  addEventListener("languagechange", speakChosen);
  // A language that was chosen during an outage comes when that ends.
  server.statusChanges.listen(null, (status) => status === "online" && speakChosen());
  return true;
}

function startAsPlayer(container: HTMLElement) {
  applyOptions();
  guardTyping();
  guardAgainstSlips();
  unlockSoundOnInput();
  adoptOldSaves();
  followIdentity();
  followRecognitions();
  startRouter();
  restoreIdentity().then(() => server.start());
  render(<App />, container);
  keepForOffline();
}

async function start() {
  if (!(await followLanguage())) dispatchEvent(new Event("languagefailed"));
  // shell/boot.js has put a notice in the page instead.
  if (root.hasAttribute("data-failed")) return;
  document.getElementById("boot")?.remove();
  reloadWhenOutdated();
  const container = document.getElementById("app") as HTMLElement;
  // An overlay has nothing of a player's: no identity, options, notices or dialogs.
  if (overlayKind) showOverlay(container, overlayKind, overlayCode);
  else startAsPlayer(container);
}

start();
