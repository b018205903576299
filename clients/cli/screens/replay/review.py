"""The review of a match. Each moment in it is a way back into the replay."""

import asyncio
import textwrap
from bisect import bisect_right
from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.coaching import Lesson, in_english, lessons
from clients.cli.screens.replay.playback import Playback
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import Page, spread
from clients.cli.screens.ui.theme import GOOD, PLAIN, QUIET, STRONG, TITLE
from clients.cli.screens.ui.widgets import Sheet, bar_chart, clickable
from clients.cli.screens.ui.words import clock, column, count, shown
from engine.solver import Review, review
from engine.solver.coaching import Coaching
from engine.solver.rescue import Rescue
from engine.solver.reviewing import PlayerReview, games_of

# Less than a whole line, so that one player's chart does not touch the next.
_TALLEST = 0.8
_LEAD_CHANGES_SHOWN = 2
_SHORTEST_PAUSE_SHOWN = 1000
_LETTERS = "abcd"


class Findings:
    """What the solver has found out about a match, kept between visits to the page."""

    def __init__(self) -> None:
        self.review: Review | None = None
        self.advice: dict[str, tuple[Rescue | None, Coaching | None]] = {}


class ReviewPage(Page[bool]):
    """The outcome is True if the player wants to practise from the selected moment."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,tab", "switch(1)", "player", "↑↓"),
        key("up,shift+tab", "switch(-1)"),
        key("1", "jump(0)", "go to a moment", "1-5"),
        *(key(str(index + 1), f"jump({index})") for index in range(1, 5)),
        key("a", "retry(0)", "try again", "a-d"),
        *(key(letter, f"retry({index})") for index, letter in enumerate(_LETTERS) if index),
        key("A", "show_better(0)", "show me", "A-D"),
        *(key(x.upper(), f"show_better({index})") for index, x in enumerate(_LETTERS) if index),
        key("w,enter", "winning_line", "winning line"),
        key("q,v,escape", "back", "back"),
    ]

    def __init__(self, playback: Playback, findings: Findings) -> None:
        super().__init__()
        self._playback = playback
        self._findings = findings

    def expects_shift(self, capital: str) -> bool:
        return capital.lower() in _LETTERS

    def on_mount(self) -> None:
        self.action_switch(0)

    async def _investigate(self) -> None:
        findings, race, line = self._findings, self._playback.race, self._playback.timeline
        player = line.who.player
        if findings.review is None:
            findings.review = await asyncio.to_thread(review, race, player=player)
            own = findings.review.players[self._playback.index_of(player)]
            findings.advice[player] = own.rescue, own.coaching
        elif player not in findings.advice:
            game = games_of(race)[self._playback.index_of(player)]
            findings.advice[player] = await asyncio.to_thread(game.advice)

    @property
    def _advice(self) -> tuple[Rescue | None, Coaching | None]:
        return self._findings.advice.get(self._playback.timeline.who.player, (None, None))

    @property
    def _rescue(self) -> Rescue | None:
        return self._advice[0]

    @property
    def _lessons(self) -> list[Lesson]:
        _, coaching = self._advice
        return lessons(coaching) if coaching else []

    def heading(self, width: int) -> Text:
        par = self._findings.review and self._findings.review.par
        return spread(Text("Review", TITLE), Text(f"par {par}" if par else "", QUIET), width)

    def body(self) -> ComposeResult:
        yield Sheet(self._sheet)

    def _sheet(self, width: int, height: int) -> list[Text]:
        found, chosen = self._findings.review, self._playback.chosen
        if found is None:
            return [Text("The solver is going over the game…", QUIET)]
        coached = self._coached(width)
        room = max(1, height - 7 - len(self._moments(found)) - len(coached))
        first = max(0, chosen - room + 1)
        moments = (
            Text.assemble(
                (f"{index + 1}  ", TITLE),
                f"{clock(at):>5}  {what}",
                style=clickable(f"jump({index})"),
            )
            for index, (at, _, what) in enumerate(self._moments(found))
        )
        figures = f"{'Score':>6}{'Moves':>7}{'Undos':>7}{'Wasted':>8}"
        return [
            Text(f"{'':<20}{figures}  Cards home over time", QUIET),
            *(self._row(player, width) for player in found.players[first : first + room]),
            Text(),
            Text(f"Moments for {shown(self._playback.name, 30)}", STRONG),
            *moments,
            *coached,
            Text(),
            *self._verdict(),
        ]

    def _row(self, player: PlayerReview, width: int) -> Text:
        chosen = player.place - 1 == self._playback.chosen
        score = "–" if player.score is None else player.score
        figures = f"{score:>6}{player.moves:>7}{player.undos:>7}{player.wasted:>8}  "
        who = column(
            f"{'▶' if chosen else ' '}{player.place} {self._playback.names[player.player]}", 20
        )
        pace = self._pace(player.pace, player.goal, width - 50)
        return Text.assemble(
            (who + figures, TITLE if chosen else PLAIN),
            (pace, TITLE if chosen else GOOD),
            style=clickable(f"pick({player.player!r})"),
        )

    def _pace(self, points: Sequence[tuple[int, int]], goal: int, width: int) -> str:
        times = (self._playback.length * step / width for step in range(1, width + 1))
        last = points[-1][0] + self._playback.length / width
        homes = (
            points[bisect_right(points, at, key=lambda p: p[0]) - 1][1]
            for at in times
            if at <= last
        )
        return bar_chart([_TALLEST * home / goal for home in homes])[0]

    def _moments(self, found: Review) -> list[tuple[int, str, str]]:
        """The time, the player to look at, and what happened."""
        names = {player: shown(name, 30) for player, name in self._playback.names.items()}
        own = found.players[self._playback.chosen]
        changes = found.lead_changes[-_LEAD_CHANGES_SHOWN:] if len(names) > 1 else ()
        moments = [(at, player, f"{names[player]} took the lead") for at, player in changes]
        moments += [
            (pause.at, own.player, f"paused for {pause.length / 1000:.1f} s")
            for pause in own.pauses
            if pause.length >= _SHORTEST_PAUSE_SHOWN
        ]
        return sorted(moments)

    def _coached(self, width: int) -> list[Text]:
        _, coaching = self._advice
        if coaching is None:
            return []
        lines = [Text(), *map(Text, textwrap.wrap(in_english(coaching.says), width))]
        for index, lesson in enumerate(self._lessons):
            first, *rest = textwrap.wrap(lesson.text, width - 10)
            words = f"{clock(lesson.at):>5}  {first}"
            label = f"{_LETTERS[index]}  ", TITLE
            lines.append(Text.assemble(label, words, style=clickable(f"retry({index})")))
            lines += (Text(" " * 10 + line) for line in rest)
        return lines

    def _verdict(self) -> list[Text]:
        line, rescue = self._playback.timeline, self._rescue
        if line.status == "finished":
            return [Text(f"Reached the goal in {clock(line.time or 0, tenths=True)}.", GOOD)]
        if line.who.player not in self._findings.advice:
            return [Text("Looking for the last chance to win…", QUIET)]
        if rescue is None:
            return []
        chance, *afterwards = rescue.says
        return [
            Text(f"{clock(rescue.at)}  {chance.text}", GOOD),
            Text(in_english(afterwards)),
            Text.assemble(
                ("w", TITLE), f"  step through a win in {count(len(rescue.line), 'move')}"
            ),
        ]

    def offers(self, action: str) -> bool:
        if action in ("retry", "show_better"):
            return bool(self._lessons)
        return self._rescue is not None if action == "winning_line" else True

    def action_switch(self, step: int) -> None:
        self._playback.choose(self._playback.chosen + step)
        self.run_worker(self._investigate(), exclusive=True)
        self.changed()

    def action_pick(self, player: str) -> None:
        self.action_switch(self._playback.index_of(player) - self._playback.chosen)

    def action_jump(self, index: int) -> None:
        playback, found = self._playback, self._findings.review
        if found and index < len(moments := self._moments(found)):
            at, player, _ = moments[index]
            playback.choose(playback.index_of(player))
            playback.seek(at)
            playback.playing = False
            self.leave()

    def action_retry(self, index: int) -> None:
        if index < len(found := self._lessons):
            self._playback.go_to(found[index].n)
            self.leave(True)

    def action_show_better(self, index: int) -> None:
        if index < len(found := self._lessons) and found[index].better:
            self._playback.branch_off(found[index].n, found[index].better)
            self.leave()

    def action_winning_line(self) -> None:
        if rescue := self._rescue:
            self._playback.branch_off(rescue.n, rescue.line)
            self.leave()
