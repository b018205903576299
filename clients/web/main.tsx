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
import { isRightToLeft, language, speak } from "./text/language";
import { guardTyping } from "./ui/keys";
import { applyOptions, options } from "./ui/options";
import { startRouter } from "./ui/router";
import { guardAgainstSlips } from "./ui/slips";
import { unlockSoundOnInput } from "./ui/sound";

const root = document.documentElement;

/** Resolves once the first language is there, so that no page shows in another first. */
function followLanguage() {
  effect(() => {
    root.lang = language.value.locale;
    root.dir = isRightToLeft(language.value.locale) ? "rtl" : "ltr";
  });
  const chosen = computed(() => options.value.language);
  return new Promise((spoken) => effect(() => void speak(chosen.value).then(spoken)));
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
  await followLanguage();
  // shell/boot.js has put a notice in the page instead.
  if (root.hasAttribute("data-failed")) return;
  document.getElementById("boot")?.remove();
  reloadWhenOutdated();
  const container = document.getElementById("app") as HTMLElement;
  // An overlay has nothing of a player's: no identity, options, notices or dialogs.
  const path = location.pathname.slice(new URL(BASE).pathname.length);
  const [, kind, code] = /^(m|party|t)\/([^/]+)\/overlay\/?$/.exec(path) ?? [];
  if (kind) showOverlay(container, kind, code);
  else startAsPlayer(container);
}

start();
