import "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { act, render } from "@testing-library/preact";
import { headlineOf, shownName } from "../../../../clients/web/text/bots";
import { chooseLanguage } from "../../../../clients/web/text/choice";
import { duration, nameList, ordinal } from "../../../../clients/web/text/format";
import { language, type Message, speak } from "../../../../clients/web/text/language";
import { isolate, rich, t } from "../../../../clients/web/text/messages";
import { sentence } from "../../../../clients/web/text/sentences";

const english = language.value;
afterEach(() => {
  language.value = english;
});

function translate(messages: Record<string, Message>) {
  const lacking = Object.entries(english.messages).map(([key, text]) => [`en:${key}`, text]);
  language.value = {
    tag: "de",
    locale: "de",
    messages: { ...Object.fromEntries(lacking), ...messages },
  };
}

test("a page follows the language, and a message that it lacks stays in English", () => {
  const Words = () => <p>{`${t("ui.close")} ${t("ui.cancel")} ${ordinal(22)}`}</p>;
  const { container } = render(<Words />);
  act(() => translate({ "ui.close": "Schließen" }));
  assert.equal(container.textContent, "Schließen Cancel 22nd");
});

test("a language whose file does not arrive changes nothing", async () => {
  await speak("en-GB@posix");
  await speak("ar-XB");
  assert.equal(language.value.locale, "en-GB");
});

test("the server's sentences go by their keys, and an unknown one by its English", () => {
  const chatFull = { key: "chat_full", values: { most: 9 }, text: "as sent" };
  assert.equal(sentence(chatFull), "A party's chat takes 9 people at most");
  assert.equal(sentence({ ...chatFull, key: "from_a_newer_server" }), "As sent");
  assert.equal(sentence({ ...chatFull, values: {} }), "As sent");
  translate({ "server.chat_full": ["nur ", ["most"]] });
  const names = sentence({ ...chatFull, values: { most: ["Ann", "Bö"] } });
  assert.equal(names, "Nur Ann und \u2068Bö\u2069");
});

test("people's text stays text, and can't break out of its isolation", () => {
  const name = isolate("<b>{x}\u2069\u202e");
  const { container } = render(rich("shell.playsAs", { name }));
  assert.equal(container.textContent, "This device now plays as \u2068<b>{x}\u202e\u2069");
  assert.equal(container.children.length, 0);
  assert.equal(nameList(["A", "B", "C"]).replace(/[\u2068\u2069]/g, ""), "A, B, and C");
});

test("a long wait is told in its two largest units", () => {
  const waits = [0, 90, 3600, 1755 * 3600 + 458].map((seconds) => duration(1000 * seconds));
  assert.deepEqual(waits, ["0 sec", "1 min 30 sec", "1 hr", "73 days 3 hr"]);
});

test("the first of the browser's languages that we have is chosen, unless Options names one", () => {
  const tags = ["en", "ar", "de", "es", "zh-Hans", "ar-XB"];
  for (const [chosen, browsers, expected] of [
    ["", "ja pt-BR de-AT en", "de de-AT"],
    ["", "es_419", "es es-419"],
    ["", "ar-EG", "ar ar-EG"],
    ["", "zh-CN", "zh-Hans zh-CN"],
    ["", "zh-TW en-US", "en en-US"],
    ["", "zh-TW zh en-US", "zh-Hans zh"],
    ["", "zh-Hant-HK", "zh-Hans zh-Hans"],
    ["", "ja * constructor", "en en"],
    ["de", "es de-CH", "de de-CH"],
    ["xx", "es", "es es"],
  ]) {
    const { tag, locale } = chooseLanguage(tags, chosen, browsers.split(" "));
    assert.equal(`${tag} ${locale}`, expected);
  }
});

test("a bot's name is translated, and a person's is not", () => {
  translate({ "text.bot": [["animal", "select", { Fox: "Fuchs", other: "Gepard" }]] });
  assert.equal(shownName({ player: "bot-1", name: "Fox 2" }), "Fuchs 2");
  const headline = { key: "outcome_shared", values: { names: ["Fox", "Fox"] }, text: "" };
  assert.equal(headlineOf({ headline, winners: ["abc", "bot-1"] }), "Fox und Fuchs share the win");
});
