"""A party's posted deals, one at a time: its terms, its ranking, and posting another."""

from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.screens.match.page import SCROLL_KEYS, MatchPage, Stage, stage_of
from clients.cli.screens.match.settings import SETTINGS
from clients.cli.screens.ui import outcomes
from clients.cli.screens.ui.attempts import attempt_table
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Choose, Confirm
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.standings import with_distinct_names
from clients.cli.screens.ui.theme import QUIET, STRONG, TITLE
from clients.cli.screens.ui.widgets import Sheet
from clients.cli.screens.ui.words import clock, fact, shown
from clients.sdk import Seat, Spectator
from race_server.protocol.deals import PostedDeal

_ASKED = [each for each in SETTINGS if each.field in ("goal", "rank_by")]
_SHOWN = [each for each in SETTINGS if each.field in ("goal", "rank_by", "time_limit")]
_HANDICAPS: list[tuple[str, dict[str, object]]] = [
    ("As in the latest race", {}),
    ("Evened out by pace", {"even_out": True}),
    ("None", {"goals": {}}),
]
_ABOUT = (
    "A host can post a deal with a deadline. Each member plays it once, at any hour, against the "
    "ghosts of those who already have. It counts for the season."
)


class DealsPage(MatchPage):
    """`chosen` is the deal to show first, and `replayed` the attempt that the player picked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,enter", "play", "play"),
        key("p", "replay", "replay"),
        key("n", "post", "post a deal"),
        key("right,tab", "turn(1)", "other deals", "←→"),
        key("left,shift+tab", "turn(-1)"),
        key("x", "call_off", "call off"),
        *SCROLL_KEYS,
        key("q,d,escape", "back", "back"),
    ]

    def __init__(self, match: Seat | Spectator, chosen: str | None = None) -> None:
        # It follows an attempt, whose last keys must not land here.
        self.DEAF_AT_FIRST = chosen is not None
        super().__init__()
        self.match, self.chosen, self.replayed = match, chosen, ""
        self.STAGE: Stage = stage_of(match)

    @property
    def _deals(self) -> list[PostedDeal]:
        """Those to play, then the other open ones, then the latest closed."""
        deals = self.membership.state.deals if self.membership.state else []
        return sorted(deals, key=lambda x: (x.closed, "play_deal" not in x.may, -x.posted_at))

    @property
    def _deal(self) -> PostedDeal | None:
        deals = self._deals
        return next((x for x in deals if x.deal == self.chosen), deals[0] if deals else None)

    def heading(self, width: int) -> Text:
        deals, deal = self._deals, self._deal
        number = f" {deals.index(deal) + 1} of {len(deals)}" if deal and len(deals) > 1 else ""
        return spread(Text(f"Posted deal{number}", TITLE), self.status(), width)

    def body(self) -> ComposeResult:
        yield Sheet(self._sheet)

    def _sheet(self, width: int, height: int) -> list[Text]:
        console = self.app.console
        if (deal := self._deal) is None:
            return list(Text(_ABOUT).wrap(console, width))
        above = [part for line in self._about(deal, width) for part in line.wrap(console, width)]
        below = list(
            Text(shown(deal.order.text) * (len(deal.rows) > 1), QUIET).wrap(console, width)
        )
        room = max(1, height - len(above) - len(below) - 2)
        return [*above, *self._ranking(deal, room), self.scroll_hint(len(deal.rows), room), *below]

    def _about(self, deal: PostedDeal, width: int) -> list[Text]:
        terms = ", ".join(each.value_in(deal.settings) for each in _SHOWN)
        if goal := deal.goals.get(self.match.client.player):
            terms += f". Your goal is {goal} cards"
        if deal.outcome:
            headline = outcomes.headline(deal.outcome, deal.rows)
            told = Text.assemble((headline, STRONG), "  ", outcomes.reasons(deal.outcome))
            return [told, fact("Posted", _when(deal.posted_at)), fact("Terms", terms), Text()]
        awaited = shown(", ".join(x.name for x in deal.waiting_for), width - 11)
        lines = [Text(f"Play by {_when(deal.closes_at)}", STRONG), fact("Terms", terms)]
        return [*lines, fact("To play", awaited or "anyone who joins the party"), Text()]

    def _ranking(self, deal: PostedDeal, room: int) -> list[Text]:
        if not deal.rows:
            return []
        heading, *lines = attempt_table(deal.rows, self.match.client.player)
        return [heading, *lines[self.first_row : self.first_row + room]]

    def news(self, width: int) -> Text:
        deal, advice = self._deal, ""
        if deal and "play_deal" in deal.may:
            begun = self._is_begun(deal)
            advice = "Space goes back to your attempt." if begun else "Space plays it, once."
        elif deal and "record" not in deal.may:
            advice = "Its replays open to you once it has closed."
        return super().news(width) or Text(advice)

    def _is_begun(self, deal: PostedDeal) -> bool:
        return any(x.match and x.player == self.match.client.player for x in deal.waiting_for)

    def offers(self, action: str) -> bool:
        deal, state = self._deal, self.membership.state
        may = deal.may if deal else []
        return {
            "play": "play_deal" in may,
            "replay": "record" in may and bool(deal and deal.rows),
            "call_off": "cancel_deal" in may,
            "post": bool(state and "post_deal" in state.may),
            "turn": len(self._deals) > 1,
        }.get(action, super().offers(action))

    def action_turn(self, step: int) -> None:
        if deal := self._deal:
            deals = self._deals
            self.chosen, self.first_row = deals[(deals.index(deal) + step) % len(deals)].deal, 0
            self.changed()

    async def action_play(self) -> None:
        if (deal := self._deal) is None:
            return
        self.chosen = deal.deal
        if self._is_begun(deal):
            self.leave("posted deal")
            return
        left = min(deal.settings.time_limit * 1000, deal.closes_at - self.match.client.now())
        question = Confirm(f"You have one attempt, of up to {clock(left)}. Start it now?")
        await self.ask(question, lambda _: self.leave("posted deal"))

    async def action_replay(self) -> None:
        def replay(code: str) -> None:
            self.replayed = code
            self.leave("replay")

        if deal := self._deal:
            self.chosen = deal.deal
            options = [(row.name, row.match or "") for row in with_distinct_names(deal.rows)]
            await self.ask(Choose("Replay whose attempt?", options), replay)

    async def action_call_off(self) -> None:
        if (deal := self._deal) and (party := self.membership.party):
            question = Confirm("Call this deal off? It will count for nothing.")
            await self.ask(question, lambda _: self.request(party.cancel_deal(deal.deal)))

    async def action_post(self) -> None:
        questions: list[tuple[str, Sequence[tuple[str, Mapping[str, Any]]]]] = [
            (
                "Play by",
                [(_when(at), {"closes_at": at}) for at in _deadlines(self.match.client.now())],
            ),
            *((x.label, [(x.wording(y), {x.field: y}) for y in x.offered]) for x in _ASKED),
            ("Handicaps", _HANDICAPS),
        ]

        async def go_on(step: int, terms: dict[str, Any], answer: Mapping[str, Any]) -> None:
            terms = {**terms, **answer}
            if step < len(questions):
                await self.ask(Choose(*questions[step]), partial(go_on, step + 1, terms))
            else:
                self.request(self._post(terms))

        await go_on(0, {}, {})

    async def _post(self, terms: dict[str, Any]) -> None:
        if party := self.membership.party:
            self.chosen = await party.post_deal(**terms)

    def action_back(self) -> None:
        self.leave("next stage")


def _when(moment: int) -> str:
    local = datetime.fromtimestamp(moment / 1000).astimezone()
    return f"{local:%A} {local.day} {local:%B, %H:%M}"


def _deadlines(now: int) -> list[int]:
    """Nine in the evening on each of the next seven days, and in two weeks."""
    today = datetime.fromtimestamp(now / 1000).astimezone().date()
    days = (today + timedelta(ahead) for ahead in (*range(1, 8), 14))
    return [round(datetime.combine(day, time(21)).timestamp() * 1000) for day in days]
