// Stands in the page itself, in syntax that any browser reads, so that it runs when nothing else
// does. It tells of a browser that is too old, and of files that are slow or did not arrive.
// The bundler defines LANGUAGES, which has each language's files and the words for these notices.

import { askCookie, early, openSocket } from "../net/early";
import { chooseLanguage, scriptOf } from "../text/choice";

var SLOW = 3000;
var root = document.documentElement;
var languages = LANGUAGES;
var isOverlay = /\/overlay\/?$/.test(location.pathname);

function chosenLanguage() {
  var linked = isOverlay && /[?&]lang=([\w-]+)/.exec(location.search);
  try {
    return linked ? linked[1] : JSON.parse(localStorage.getItem("skippy.preferences")).language;
  } catch (_blocked) {
    return "";
  }
}

var tag = chooseLanguage(Object.keys(languages), chosenLanguage(), navigator.languages || []).tag;

function say(key) {
  var notice = document.getElementById("boot");
  if (!notice) return;
  notice.lang = tag;
  notice.textContent = languages[tag].words[key];
}

/** Have the language on its way while the script loads. */
function preloadLanguage() {
  var link = document.createElement("link");
  link.rel = "preload";
  link.as = "fetch";
  link.crossOrigin = "anonymous";
  link.href = "static/".concat(languages[tag].file);
  document.head.appendChild(link);
}

function hasToken() {
  try {
    return !!localStorage.getItem("skippy.token");
  } catch (_blocked) {
    return false;
  }
}

/** Likewise the socket, and the cookie that may know a browser whose storage is empty. */
function connectEarly() {
  early.earlySocket = openSocket(document.baseURI);
  if (!isOverlay && !hasToken()) early.earlyCookie = askCookie(document.baseURI);
}

/** The first use of these loads the browser's locale data, which is best done while we wait. */
function warmUpFormats() {
  new Intl.PluralRules(tag).select(1);
  new Intl.NumberFormat(tag).format(1);
  scriptOf(tag);
}

/** The client does not start once this is called. */
function giveUp(key) {
  root.setAttribute("data-failed", "");
  say(key);
  document.addEventListener("DOMContentLoaded", function () {
    say(key);
  });
}

/** To reload while the server is away would put the browser's own error page here for good. */
function reloadWhenServed() {
  function reloadIfServed(reply) {
    if (reply.ok) location.reload();
    else reloadWhenServed();
  }
  function ask() {
    fetch("static/version.json", { cache: "no-store" }).then(reloadIfServed, reloadWhenServed);
  }
  // At random, so that friends who were turned away together don't come back together.
  setTimeout(ask, 1000 + 2000 * Math.random());
}

function failAndRetry() {
  if (root.hasAttribute("data-failed")) return;
  giveUp("shell.boot.failed");
  reloadWhenServed();
}

// Of all that the client needs, these came last: with Safari 15.4, Chromium 98 and Firefox 98.
if (!(window.HTMLDialogElement && window.structuredClone && Object.hasOwn)) {
  giveUp("shell.boot.tooOld");
} else {
  preloadLanguage();
  connectEarly();
  setTimeout(warmUpFormats);
  document.querySelector("link[rel=manifest]").href = "static/".concat(languages[tag].manifest);
  addEventListener("languagefailed", failAndRetry);
  addEventListener(
    "error",
    function (event) {
      var file = event.target.src || event.target.href || "";
      if (/\/main-\w+\.(js|css)$/.test(file)) failAndRetry();
    },
    true
  );
  setTimeout(function () {
    if (!root.hasAttribute("data-failed")) say("shell.boot.slow");
  }, SLOW);
}
