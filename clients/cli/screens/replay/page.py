"""Playing a finished match back."""

import time
from collections.abc import Callable
from typing import ClassVar, Literal

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.screens.board.art import Marks
from clients.cli.screens.board.keys import chosen_keys
from clients.cli.screens.board.playing import board_facts
from clients.cli.screens.board.view import BoardView
from clients.cli.screens.party.host_tools import HOST_KEY, HostTools
from clients.cli.screens.replay.playback import Playback
from clients.cli.screens.replay.recording import Moment, Recording, save_record
from clients.cli.screens.ui import outcomes, standings
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import Page, spread
from clients.cli.screens.ui.theme import FAINT, GOOD, QUIET, TITLE
from clients.cli.screens.ui.widgets import Lines, clickable
from clients.cli.screens.ui.words import clock, count, shown
from clients.sdk import Player

ReplayOutcome = Literal["review", "practice", "ghosts", "present"]
ToolsFor = Callable[[Page[ReplayOutcome]], HostTools]

_SKIP = 10_000
_CLICK_STOPS = 20


class Replay(Page[ReplayOutcome]):
    """`notice` gives news from outside the replay, if there is any.

    `tools` gives the host's tools, for a replay that is opened from a live match.
    """

    TICK = 0.05
    TOGGLE_KEYS = ("space",)
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "play", "play"),
        key("space", "pause", "pause"),
        key("right", "step(1)", "step", "←→"),
        key("left", "step(-1)"),
        key("down,tab", "switch(1)", "player", "↑↓"),
        key("up,shift+tab", "switch(-1)"),
        key("n", "present", "the present"),
        key("v", "choose('review')", "review"),
        HOST_KEY,
        key("o", "choose('practice')", "play on"),
        key("plus,equals_sign", "speed(1)", "speed", "+-"),
        key("minus", "speed(-1)"),
        key("g", "race", "race the replay"),
        key("0,home", "seek(0)", "seek", "0-9"),
        *(key(str(tenth), f"seek({tenth / 10})") for tenth in range(1, 10)),
        key("end", "seek(1)"),
        key("right_square_bracket,shift+right", f"skip({_SKIP})", "10 seconds", "[ ]"),
        key("left_square_bracket,shift+left", f"skip({-_SKIP})"),
        key("i", "pass_on('link')", "link to here"),
        key("s", "pass_on('file')", "save record"),
        key("escape", "switch(0)"),
    ]

    def __init__(
        self,
        playback: Playback,
        recording: Recording,
        notice: Callable[[], str],
        tools: ToolsFor | None = None,
    ) -> None:
        super().__init__()
        self.playback = playback
        self._recording = recording
        self._notice = notice
        self._tools = tools(self) if tools else None
        self._ticked = time.monotonic()

    def tick(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        if self.is_active and not self.too_small:
            self.playback.advance((self._ticked - before) * 1000)
        super().tick()

    def heading(self, width: int) -> Text:
        playback = self.playback
        moves = sum(len(frame.moves) for frame in playback.timeline.frames[: playback.n + 1])
        whose = "Solver's line" if playback.branch else shown(playback.name, 16)
        facts = board_facts(playback.frame.board, playback.goal, moves)
        left = Text.assemble((whose, TITLE), "  ", facts)
        return spread(left, Text(f"Replay {shown(playback.race.info.match, 8)}", QUIET), width)

    def body(self) -> ComposeResult:
        playback = self.playback
        yield BoardView(lambda: (playback.frame.board, Marks.after(playback.frame.moves)))
        yield Lines(lambda *size: standings.side(*self._standings(), *size), id="side")

    def under_body(self) -> ComposeResult:
        yield Lines(lambda width, _: standings.strip(*self._standings(), width), id="strip")

    def _standings(self) -> tuple[list[Player], str, str]:
        playback = self.playback
        return playback.rows(), playback.timeline.who.player, playback.race.info.settings.rank_by

    def news(self, width: int) -> Text:
        if news := super().news(width):
            return news
        playback = self.playback
        state = "playing" if playback.playing else "paused "
        times = f"{clock(playback.at)}/{clock(playback.length)}"
        left = Text.assemble((f"{state} {playback.speed:g}x ", QUIET), (times, TITLE), " ")
        words = f" {self._notice() or self._last_action():<40}"
        return Text.assemble(left, self._seek_bar(width - left.cell_len - len(words)), words)

    def _last_action(self) -> str:
        playback = self.playback
        frame = playback.frame
        if playback.branch and frame.n == playback.branches_at:
            return "→ steps through the line, esc goes back"
        if playback.is_at_end:
            return shown(outcomes.headline(playback.outcome, playback.rows()), 40)
        if not frame.moves:
            return "undo" if frame.n else "the deal"
        first = chosen_keys().describe(playback.timeline.frames[frame.n - 1].board, frame.moves[0])
        return first if len(frame.moves) == 1 else f"{count(len(frame.moves), 'card')} moved"

    def _seek_bar(self, width: int) -> Text:
        played = round(width * self.playback.at / max(1, self.playback.length))
        bar = Text.assemble(("━" * played, GOOD), ("─" * (width - played), FAINT))
        for stop in range(_CLICK_STOPS):
            start, end = (width * edge // _CLICK_STOPS for edge in (stop, stop + 1))
            bar.stylize(clickable(f"seek({stop / (_CLICK_STOPS - 1)})"), start, end)
        return bar

    def offers(self, action: str) -> bool:
        playing, stored = self.playback.playing, self._recording.link is not None
        if action == "host":
            return bool(self._tools and self._tools.available)
        if action == "present":
            return self._recording.leads_on
        if action == "race":
            seats = self.playback.race.seats.values()
            return self._recording.can_be_raced and any(seat.run.moves for seat in seats)
        return {"play": not playing, "pause": playing, "pass_on": stored}.get(action, True)

    async def action_host(self) -> None:
        if self._tools:
            await self._tools.open()

    def action_present(self) -> None:
        self.leave("present")

    def action_race(self) -> None:
        self.leave("ghosts")

    def action_pass_on(self, form: str) -> None:
        link, text = self._recording.link, self._recording.text
        if link and form == "link":
            self.copy(Moment(self.playback.timeline.who.player, self.playback.at).added_to(link))
        elif link:
            try:
                self.tell(f"Saved as {save_record(link.code, text)}, in the current folder.")
            except OSError as error:
                self.tell(f"Can't write {error.filename}: {error.strerror}.", bad=True)

    def action_play(self) -> None:
        self.playback.play()

    def action_pause(self) -> None:
        self.playback.playing = False

    def action_step(self, step: int) -> None:
        self.playback.go_to(self.playback.n + step)
        self.changed()

    def action_switch(self, step: int) -> None:
        self.playback.choose(self.playback.chosen + step)

    def action_pick(self, player: str) -> None:
        self.playback.choose(self.playback.index_of(player))

    def action_speed(self, step: int) -> None:
        self.playback.change_speed(step)

    def action_seek(self, fraction: float) -> None:
        self.playback.seek(fraction * self.playback.length)

    def action_skip(self, milliseconds: int) -> None:
        self.playback.seek(self.playback.at + milliseconds)
