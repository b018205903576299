// A racer's screen, from the countdown until the race is over.

import { useMemo, useRef } from "preact/hooks";
import { usePolled, useWork } from "../base/lifetime.js";
import { remember } from "../base/storage.js";
import { button, linkButton } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { clock, count, ordinal } from "../legacy/format.js";
import { island, mount } from "../legacy/mount.js";
import { teamsOf } from "../legacy/teams.js";
import { server } from "../net/connection.js";
import { Figure, PlayingScreen } from "../play/screen.js";
import { useTable } from "../play/stage.js";
import { celebrate } from "../ui/confetti.js";
import { toastError } from "../ui/toast.js";
import { useWakeLock } from "../ui/wake-lock.js";
import { warnOfLag } from "./conditions.js";
import { endOffer } from "./ending.js";
import { rivalStrip } from "./rivals.js";
import { hostButton, roomButton } from "./room.js";
import { splitNotice } from "./splits.js";

/** @import { Match } from "../legacy/match.js" */
/** @import { Phrase } from "../text/messages.js" */

const URGENT_WITHIN = 120_000;
const REMINDER = "Build down in any suit, and up by suit in the gold tray. Tap or click to play.";

/** @param {string} text */
const phrase = (text) => /** @type {Phrase} */ (text);

/** @param {{element: Node | false}} props */
function Built({ element }) {
  const holder = useRef(/** @type {HTMLDivElement | null} */ (null));
  useWork(() => holder.current?.replaceChildren(element || ""), [element]);
  return <div class="contents" ref={holder} />;
}

/** @param {{match: Match}} props */
function Time({ match }) {
  const now = usePolled(100, () => server.now(), []);
  const { state, you } = match;
  const left = (state.ends_at ?? Infinity) - now;
  const urgent = left < URGENT_WITHIN && (you?.status ?? "racing") === "racing";
  const time = clock(urgent ? left + 999 : (you?.time ?? now - (state.starts_at ?? now)));
  const caption = phrase(urgent ? "left" : "time");
  return <Figure value={phrase(time)} caption={caption} look={urgent ? "urgent" : ""} />;
}

/** @param {{match: Match}} props */
function Countdown({ match }) {
  const left = () => Math.ceil(((match.state.starts_at ?? 0) - server.now()) / 1000);
  return (
    <>
      <p class="countdown" role="timer">
        {Math.max(1, usePolled(100, left, []))}
      </p>
      <p class="reminder">
        <b>Bring {count(match.state.settings.goal, "card")} home.</b>
        <br />
        {REMINDER}
      </p>
    </>
  );
}

/** @param {{match: Match, rivals: ReturnType<typeof rivalStrip>}} props */
function Place({ match: { you, seat, state }, rivals }) {
  if (!you) return null;
  // The player's own bar moves with the board, ahead of the server's word.
  const own = { ...you, home: seat?.position.board.home ?? you.home };
  const rows = [own, ...state.players.filter(({ player }) => player !== you.player)];
  rivals.update(rows, you, state.settings.goal, teamsOf(state));
  // Until somebody has played a card home, the order is only that of the seats.
  const level = rows.every(({ home, status }) => home <= 1 && status === "racing");
  rivals.element.classList.toggle("all-level", level);
  if (state.total < 2) return null;
  const caption = phrase(`of ${state.total}`);
  return <Figure value={level ? null : phrase(ordinal(you.place))} caption={caption} />;
}

/** @param {{match: Match, signal: AbortSignal}} props */
function Racing({ match, signal }) {
  const { seat, you, state } = match;
  const table = useTable(seat);
  const status = you?.status ?? "racing";
  const parts = useMemo(
    () => ({
      rivals: rivalStrip(),
      room: state.origin.kind !== "daily" && roomButton(match, signal),
      host: hostButton(match, signal),
      split: splitNotice(match, signal),
    }),
    [],
  );
  const done = useMemo(() => you && status !== "racing" && waiting(match, you, signal), [status]);
  useWakeLock();
  useWork(() => status === "finished" && celebrate(), [status]);
  useWork((closed) => seat?.setbacks.listen(closed, toastError), [seat]);
  return (
    <PlayingScreen
      title={phrase(`Race ${match.code}`)}
      table={table}
      time={<Time match={match} />}
      place={<Place match={match} rivals={parts.rivals} />}
      rivals={<Built element={parts.rivals.element} />}
      tools={
        <>
          <Built element={parts.room} />
          <Built element={parts.host} />
        </>
      }
      notices={<Built element={parts.split} />}
      cover={done ? <Built element={done} /> : !seat && <Countdown match={match} />}
      onResign={() => match.ask("resign")}
    />
  );
}

/** @type {(match: Match, signal: AbortSignal) => void} */
export function showRacing(match, signal) {
  remember("race", match.code);
  warnOfLag(match, signal);
  mount(`Race ${match.code}`, island(Racing, { match, signal }));
}

/**
 * For a player who is done while others race on.
 * @type {(match: Match, you: Protocol.Player, signal: AbortSignal) => HTMLElement}
 */
function waiting(match, { status, ended, place, time, home, moves }, signal) {
  const { tournament } = match.state;
  const finished = status === "finished";
  // A host who removed a rival may not get the win.
  const inDoubt = match.hosting && match.state.players.some((row) => row.ended === "removed");
  const heading =
    place === 1 && !inDoubt && !match.state.settings.teams
      ? "You won!"
      : `You finished ${ordinal(place)}`;
  const cutShort = ended === "stopped" ? "The host stopped the race" : "Time is up";
  const stopped = status === "resigned" ? "You resigned" : cutShort;
  const result = finished ? clock(time ?? 0) : `${count(home, "card")} home`;
  return h(
    "section",
    { class: "panel outcome", role: "status" },
    h("h2", "", finished ? heading : stopped),
    h("p", "", `${result} · ${count(moves, "move")}`),
    match.state.phase === "racing" &&
      h(
        "div",
        "row",
        button("Watch the others", () => match.watch(), "primary", "eye"),
        endOffer(match, signal),
        tournament ? linkButton("Bracket", `t/${tournament}`) : linkButton("Home", "./"),
      ),
  );
}
