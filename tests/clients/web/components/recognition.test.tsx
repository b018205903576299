import { answers, cutConnection, push, sent } from "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { act, cleanup, fireEvent, render, screen, waitFor } from "@testing-library/preact";
import { deviceLabel } from "../../../../clients/web/club/linking";
import { PlayedBefore } from "../../../../clients/web/club/recognition";
import { server } from "../../../../clients/web/net/connection";
import { followRecognitions } from "../../../../clients/web/net/recognition";
import { RecognitionBanners } from "../../../../clients/web/shell/recognition";
import { Dialogs } from "../../../../clients/web/ui/dialog";

const party = "K7QM3X";
const { hello } = answers;
answers.recognitions = () => ({ own: null, waiting: [] });
followRecognitions();
server.start();
afterEach(cleanup);

const sentOf = (wanted: string) => sent.filter(({ type }) => type === wanted);
const press = (name: string) => fireEvent.click(screen.getByRole("button", { name }));

async function comeFrom(place: string | null) {
  answers.hello = (request) => ({ ...hello(request), place });
  await waitFor(() => assert.ok(server.online));
  act(cutConnection);
  await waitFor(() => assert.ok(server.online));
  await server.ask("races", {});
}

test("a device's label has no word of any language", (context) => {
  context.mock.getter(Object.getPrototypeOf(navigator), "userAgent", () => "Android Firefox/130");
  assert.equal(deviceLabel(), "Firefox, Android");
});

test("a server that is not shared is asked nothing, and nothing is offered", async () => {
  const { container } = render(<PlayedBefore party={party} may={[]} />);
  await comeFrom(null);
  assert.deepEqual([...sentOf("absent_members"), ...sentOf("recognitions")], []);
  assert.equal(container.textContent, "");
});

test("at a locked party the friend types their name", async () => {
  answers.absent_members = () => ({ members: null });
  await comeFrom("tunnel");
  render(<PlayedBefore party={party} may={["ask_recognition"]} />);
  render(<Dialogs />);
  fireEvent.click(await screen.findByText("Played with this group before?"));
  const field = await screen.findByLabelText("Your name in this group");
  fireEvent.input(field, { target: { value: "Bo" } });
  fireEvent.submit(field);
  await waitFor(() => assert.equal(sentOf("ask_recognition")[0]?.name, "Bo"));
});

test("a request that takes another's place does not get its press", async () => {
  const member = { player: "bo00", name: "Bo", seen_at: 0, is_host: true, is_racing: false };
  const asked = { number: "1234", name: "Bo", label: "", party, title: null, member, rivals: 0 };
  const show = (request: string, obstacle: unknown = null) =>
    act(() => {
      push({ type: "recognitions_changed", own: null, waiting: [{ ...asked, request, obstacle }] });
    });
  await comeFrom("operator");
  render(<RecognitionBanners />);
  show("first");
  screen.getByText(/A host.*In “/);
  const button = screen.getByRole("button", { name: "Yes, it is Bo" });
  await waitFor(() => assert.equal(button.getAttribute("aria-disabled"), "false"), {
    timeout: 30_000,
  });
  press("Yes, it is Bo");
  show("second");
  press("Yes, it is Bo");
  assert.deepEqual(
    sentOf("recognise").map(({ request }) => request),
    ["first"],
  );
  show("second", { key: "member_is_here", values: {}, text: "that member is here now" });
  screen.getByText("That member is here now.");
  assert.equal(screen.queryByRole("button", { name: "Yes, it is Bo" }), null);
});
