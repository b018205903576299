// Which of our languages a person gets. shell/boot.js needs this too, so it keeps to old syntax.

/** The made-up language of the tests, which only its own tag chooses. */
export var PSEUDO = "ar-XB";

/** The browser's list is not always well formed: on Linux it may hold `en-US@posix`. */
function wellFormed(locale: string | null) {
  var parts = /^([a-z]{2,3})\b(-[a-z]{4}\b)?(-[a-z]{2}\b|-\d{3}\b)?/i.exec(
    String(locale || "").replace(/_/g, "-")
  );
  if (!parts) return "";
  return parts[1].toLowerCase() + (parts[2] || "") + (parts[3] || "").toUpperCase();
}

export function scriptOf(locale: string) {
  return (Intl.Locale && new Intl.Locale(locale).maximize().script) || "";
}

function isSameLanguage(tag: string, locale: string) {
  return tag !== PSEUDO && tag.split("-")[0] === locale.split("-")[0];
}

/** Looking a script up is slow the first time, and needless unless one of the two names its own. */
function isSameScript(tag: string, locale: string) {
  return !/-[a-z]{4}\b/i.test([tag, locale].join()) || scriptOf(tag) === scriptOf(locale);
}

/**
 * The `tag` of the first wish that we can meet, and the `locale` for its dates and numbers.
 *
 * A region changes nothing, so `de-AT` gets `de`. A script does: `zh-TW` gets Simplified Chinese
 * only if we have nothing else on the list.
 */
export function chooseLanguage(tags: string[], chosen: string, browsers: readonly string[]) {
  var wishes = [chosen].concat(browsers).map(wellFormed).filter(Boolean);

  function tagFor(locale: string) {
    if (tags.indexOf(locale) >= 0) return locale;
    return tags.filter(function (tag) {
      return isSameLanguage(tag, locale) && isSameScript(tag, locale);
    })[0];
  }
  function inAnyScript(locale: string) {
    return tags.filter(function (tag) {
      return isSameLanguage(tag, locale);
    })[0];
  }

  var best = wishes.map(tagFor).concat(wishes.map(inAnyScript)).filter(Boolean)[0] || "en";
  // Options names no region, so that comes from the browser.
  var regional = wishes.filter(function (locale) {
    return locale !== best && tagFor(locale) === best;
  });
  return { tag: best, locale: regional[0] || best };
}
