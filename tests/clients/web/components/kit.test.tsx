import { answers, refusal, storeElsewhere } from "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { signal } from "@preact/signals";
import { act, cleanup, fireEvent, render, screen, waitFor } from "@testing-library/preact";
import { pause } from "../../../../clients/web/base/timers";
import { server } from "../../../../clients/web/net/connection";
import { isolate, t } from "../../../../clients/web/text/messages";
import { Button } from "../../../../clients/web/ui/button";
import { askFirst, Dialogs } from "../../../../clients/web/ui/dialog";
import { Input, Toggle } from "../../../../clients/web/ui/fields";
import { guardTyping, useKeys } from "../../../../clients/web/ui/keys";
import { Menu } from "../../../../clients/web/ui/menu";
import { Name } from "../../../../clients/web/ui/names";
import { showOptions } from "../../../../clients/web/ui/options-dialog";
import { go } from "../../../../clients/web/ui/router";
import { ShareLink } from "../../../../clients/web/ui/share";
import { clearToast, Toasts } from "../../../../clients/web/ui/toast";
import { useWakeLock } from "../../../../clients/web/ui/wake-lock";

server.start();
guardTyping();
afterEach(() => {
  go("");
  clearToast();
  cleanup();
});

const press = (name: string) => fireEvent.click(screen.getByRole("button", { name }));

test("a refused button shows why, once for two presses, and works again", async () => {
  let asked = 0;
  answers.start = () => (asked++ ? {} : refusal("host_only", "only the host can do that"));
  const start = () => server.ask("start", { match: "K7QM3X" });
  render(
    <>
      <Button onPress={start}>{t("ui.save")}</Button>
      <Toasts />
    </>,
  );
  press("Save");
  press("Save");
  await screen.findByText("Only the host can do that");
  assert.equal(asked, 1);
  press("Save");
  await waitFor(() => assert.equal(asked, 2));
});

test("a refused choice goes back to what is true", async () => {
  answers.lock = () => refusal("host_only", "only the host can do that");
  render(<Toggle value={false} onChoose={() => server.ask("lock", { match: "K7QM3X" })} />);
  const box = screen.getByRole<HTMLInputElement>("checkbox");
  fireEvent.click(box);
  assert.equal(box.checked, true);
  await waitFor(() => assert.equal(box.checked, false));
});

test("an accepted choice stays until its push comes, but not for good", async () => {
  answers.lock = () => ({});
  const lock = () => server.ask("lock", { match: "K7QM3X" });
  const { rerender } = render(<Toggle value={false} onChoose={lock} />);
  const box = screen.getByRole<HTMLInputElement>("checkbox");
  fireEvent.click(box);
  await pause(500);
  assert.equal(box.checked, true);
  for (const value of [true, false]) rerender(<Toggle value={value} onChoose={lock} />);
  assert.equal(box.checked, false);
  fireEvent.click(box);
  await pause(1500);
  assert.equal(box.checked, false);
});

test("a dialog follows another tab, and goes with the page", async () => {
  render(<Dialogs />);
  act(showOptions);
  const sound = screen.getByLabelText<HTMLInputElement>("Sound");
  assert.equal(sound.checked, true);
  act(() => storeElsewhere("preferences", { sound: false }));
  assert.equal(sound.checked, false);
  act(() => go("daily"));
  assert.equal(document.querySelector("dialog"), null);
});

test("a question acts only when agreed to, and its refusal outlasts it", async () => {
  render(
    <>
      <Toasts />
      <Dialogs />
    </>,
  );
  let acted = 0;
  const action = () => Promise.reject(new Error(`not ${++acted} time`));
  const word = t("ui.save");
  for (const answer of ["Cancel", "Save"]) {
    act(() => askFirst({ title: word, text: word, agree: word, action }));
    press(answer);
  }
  await screen.findByText("Not 1 time");
  assert.equal(document.querySelector("dialog"), null);
});

test("a menu is steered by arrows, and closes on Escape or a choice", () => {
  const chosen: string[] = [];
  render(
    <Menu label={t("ui.options")}>
      <Button onPress={() => chosen.push("copy")}>{t("ui.copy")}</Button>
      <Button onPress={() => chosen.push("save")}>{t("ui.save")}</Button>
    </Menu>,
  );
  const opener = screen.getByRole("button", { name: "Options" });
  press("Options");
  fireEvent.keyDown(opener, { key: "ArrowUp" });
  assert.equal(document.activeElement?.textContent, "Save");
  fireEvent.keyDown(opener, { key: "Escape" });
  assert.ok(document.activeElement === opener);
  assert.equal(screen.queryByRole("button", { name: "Copy" }), null);
  press("Options");
  press("Copy");
  assert.deepEqual([chosen, opener.getAttribute("aria-expanded")], [["copy"], "false"]);
});

test("a name is marked only while another person's looks like it", async () => {
  const ghost = { player: "ghost-a25b", name: "Ann" };
  const [ann, other] = [
    { player: "aaaa1", name: "Ann" },
    { player: "bbbb2", name: "ANN" },
  ];
  const List = ({ all }: { all: Who[] }) => (
    <p>
      {all.map((who) => (
        <Name key={who.player} who={who} />
      ))}
    </p>
  );
  const { container, rerender } = render(<List all={[ann, ghost, other]} />);
  await waitFor(() => assert.equal(container.textContent, "Ann#aaaaAnnANN#bbbb"));
  rerender(<List all={[ann, ghost]} />);
  await waitFor(() => assert.equal(container.textContent, "AnnAnn"));
});

test("a link goes to the share sheet where there is one", async () => {
  const link = () => <ShareLink label={isolate("link")} path="party/K7QM3X" />;
  render(link());
  assert.equal(screen.queryByRole("button", { name: "Share" }), null);
  const shared: unknown[] = [];
  Object.assign(navigator, { share: async (data: unknown) => shared.push(data) });
  render(link());
  press("Share");
  assert.deepEqual(shared, [{ url: "http://skippy.test/party/K7QM3X" }]);
});

test("the rest of a chat line plays nothing and is kept, until Escape", () => {
  const [line, played] = [signal(""), [] as string[]];
  function Board() {
    useKeys(({ key }) => played.push(key));
    return null;
  }
  const { rerender } = render(<Input text={line} />);
  fireEvent.input(screen.getByRole("textbox"), { target: { value: "good l" } });
  rerender(<Board />);
  for (const key of [..."ucc", "Backspace", "k", "Escape", "q"])
    fireEvent.keyDown(document.body, { key });
  assert.deepEqual([line.value, played], ["good luck", ["q"]]);
});

test("a flag or a joined emoji that a field's limit would cut is left out whole", () => {
  const text = signal("");
  render(<Input text={text} maxLength={6} />);
  const field = screen.getByRole<HTMLInputElement>("textbox");
  /** Gives false if the browser is not left to insert it. */
  const insert = (data: string) =>
    fireEvent(field, Object.assign(new Event("beforeinput", { cancelable: true }), { data }));
  assert.ok(insert("Ad🇫🇷") && insert("Adalbert"));
  for (const emoji of ["🇫🇷", "👩\u200d🚀"]) {
    fireEvent.input(field, { target: { value: "" } });
    assert.ok(!insert(`Ada ${emoji}`));
    assert.equal(text.value, "Ada ");
  }
});

test("a wake lock that was refused is asked for again on a tap, and given back", async () => {
  let [tapped, held] = [false, 0];
  async function request() {
    if (!tapped) throw new Error("no recent tap");
    held++;
    return { released: false, release: () => held-- };
  }
  Object.assign(navigator, { wakeLock: { request } });
  function Race() {
    useWakeLock();
    return null;
  }
  const { unmount } = render(<Race />);
  await new Promise((settled) => setTimeout(settled));
  tapped = true;
  for (const _ of "ab") fireEvent.click(document.body);
  await new Promise((settled) => setTimeout(settled));
  assert.equal(held, 1);
  unmount();
  assert.equal(held, 0);
});
