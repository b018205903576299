// Stands in the page itself, in syntax that any browser reads, so that it runs when nothing else
// does. It tells of a browser that is too old, and of files that are slow or did not arrive.

var SLOW = 3000;
var root = document.documentElement;

function chosenLanguage() {
  try {
    return JSON.parse(localStorage.getItem("skippy.preferences")).language;
  } catch (_blocked) {
    return "";
  }
}

function say(key) {
  var tags = [chosenLanguage()].concat(navigator.languages || [], "en");
  var spoken = tags.map(function (tag) {
    return (WORDS[tag] || WORDS[String(tag).split("-")[0]] || {})[key];
  });
  var notice = document.getElementById("boot");
  if (notice) notice.textContent = spoken.filter(Boolean)[0];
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

// Of all that the client needs, these came last: with Safari 15.4, Chromium 98 and Firefox 98.
if (!(window.HTMLDialogElement && window.structuredClone && Object.hasOwn)) {
  giveUp("shell.boot.tooOld");
} else {
  addEventListener(
    "error",
    function (event) {
      var file = event.target.src || event.target.href || "";
      if (root.hasAttribute("data-failed") || !/\/main-\w+\.(js|css)$/.test(file)) return;
      giveUp("shell.boot.failed");
      reloadWhenServed();
    },
    true
  );
  setTimeout(function () {
    if (!root.hasAttribute("data-failed")) say("shell.boot.slow");
  }, SLOW);
}
