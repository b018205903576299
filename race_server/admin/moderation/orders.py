"""An operator's orders. Each goes into the ledger, so every node follows it and backups hold it.

Each raises a `Refusal` whose message is for the operator.
"""

import re
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import NamedTuple

from engine.party import advance as advance_party
from engine.party.commands import CloseMatch
from engine.race import Race, advance, catch_up
from engine.race.commands import End
from engine.refusal import Refusal
from engine.text import clean_text
from engine.tournament.commands import End as EndTournament
from engine.tournament.decide import decide as decide_tournament
from race_server.admin.moderation import scrub
from race_server.admin.moderation.overview import unsettled_matches
from race_server.admin.moderation.scrub import Leftovers, Scrub
from race_server.admin.moderation.scrubber import scrubbing
from race_server.admin.rebuilding import Progress
from race_server.admin.salvage import Losses
from race_server.club.entries import Action, Entry, Moderated, Result
from race_server.club.entry_codec import UnreadableEntry, decode
from race_server.club.finished import FinishedMatch, record_finished
from race_server.club.identity_rows import IdentityRows
from race_server.club.indexes import Indexes
from race_server.club.ledger import LEDGER, Ledger
from race_server.club.projector import IDENTITIES, ClubProjector
from race_server.club.results import result_of
from race_server.matches.codes import kind_of
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import MATCH_LEASES
from race_server.parties.party_log import PARTY_LOG
from race_server.protocol.names import shows_something
from race_server.reports.report_log import Closed, Report, add_events
from race_server.runtime.registry import set_lease
from race_server.store import Store, StoreError
from race_server.store.raw_logs import each_page, try_append
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.tournaments.tournament_type import TOURNAMENT_LEASES, TOURNAMENT_LOG


class Voided(NamedTuple):
    """The codes of the matches that were voided, and of those that have no result to void yet."""

    matches: list[str]
    running: list[str]
    leftovers: Leftovers


class Moderator:
    """Those orders that scrub give the logs that could not be read, and so stay as they were."""

    def __init__(self, store: Store, clock: Clock, progress: Progress = lambda *_: None) -> None:
        self._store = store
        self._clock = clock
        self._progress = progress

    async def ban(self, player: str, *, banned: bool = True) -> None:
        await self._log("ban" if banned else "unban", checked_player(player))

    async def rename(self, player: str, name: str) -> Leftovers:
        player, name, limit = checked_player(player), clean_text(name), Limits().name_length
        if not shows_something(name) or len(name) > limit:
            raise Refusal(
                "bad_request",
                "bad_name",
                "a name holds 1 to {most} characters that show",
                most=limit,
            )
        if (await (await self._identities()).account(player)).erased:
            raise Refusal("forbidden", "player_erased", "that player has been erased")
        return await self._scrub("rename", [player], name)

    async def erase(self, player: str) -> Leftovers:
        return await self._scrub("erase", [checked_player(player)])

    async def end(self, code: str) -> bool:
        """Call a match or a tournament off. False if it was over already."""
        store = self._store
        if await kind_of(store, code) == "tournament":
            return await self._end_tournament(code)
        race, head = await MATCH_LOG.load(store, code)
        while race and not race.info.finish:
            now = self._clock()
            ended, events = catch_up(race, now)
            ended, ending = advance(ended, End(None), now)
            entries = [MATCH_LOG.encode(event) for event in (*events, *ending)]
            if await try_append(store, MATCH_LOG.name(code), head, entries):
                await self._log("end", code)
                # A node takes it up at once, and tells its party or tournament.
                await set_lease(store, MATCH_LEASES, code)
                return True
            if page := await MATCH_LOG.read_page(store, code, head):
                race = MATCH_LOG.folded(map(MATCH_LOG.decode, page.entries), race)
                head = page.head
            else:
                race, head = await MATCH_LOG.load(store, code)
        if race is None:
            raise _no_match(code)
        return False

    async def _end_tournament(self, code: str) -> bool:
        store = self._store
        while True:
            state, head = await TOURNAMENT_LOG.load(store, code)
            if state is None or state.finish:
                return False
            ending = decide_tournament(state, EndTournament(), self._clock(), Limits().race)
            entries = list(map(TOURNAMENT_LOG.encode, ending))
            if await try_append(store, TOURNAMENT_LOG.name(code), head, entries):
                await self._log("end", code)
                # A node takes it up at once, and ends its heats.
                await set_lease(store, TOURNAMENT_LEASES, code)
                return True

    async def void(self, code: str) -> Leftovers:
        race, _ = await MATCH_LOG.load(self._store, code)
        if race:
            await self._settle(race)
        elif not [x async for x in read_ledger(self._store) if _is_result(x, code)]:
            raise _no_match(code)
        return await self._scrub("void", [code])

    async def void_all(self, player: str) -> Voided:
        """Voids each match in which a player has a result, in one scrub. Ban them first."""
        player, store, running = checked_player(player), self._store, []
        # The ban resigns their races, which can give them one more result.
        await scrub.let_nodes_settle()
        for race in await unsettled_matches(store, Losses()):
            if race.seat_of(player) and result_of(race):
                await self._settle(race)
            elif race.seat_of(player) and race.info.started and not race.info.finish:
                running.append(race.info.match)
        # A void reaches only the latest result with its code.
        results = {x.match: x async for x in read_ledger(store) if isinstance(x, Result)}
        codes = [
            code
            for code, result in results.items()
            if not result.void and any(each.player == player for each in result.placings)
        ]
        return Voided(codes, running, await self._scrub("void", codes))

    async def close_report(self, player: str) -> Report | None:
        """Gives the report as it was closed, or None if none was open."""
        reports, closed = await add_events(
            self._store,
            checked_player(player),
            lambda report: [Closed(self._clock())] if report.filings else [],
        )
        return reports[-1] if closed else None

    async def _settle(self, race: Race) -> None:
        """Do now what a node would do after the finish, so that none adds the result later."""
        store, info = self._store, race.info
        if not info.finish:
            raise Refusal(
                "wrong_phase",
                "end_first",
                "the match {code} is not over: end it first",
                code=info.match,
            )
        if result_of(race) is None:
            raise Refusal(
                "bad_request",
                "counts_nowhere",
                "the match {code} counts nowhere as it is",
                code=info.match,
            )
        await record_finished(store, Ledger(store), [FinishedMatch.of(race)])
        while info.party:
            party, head = await PARTY_LOG.load(store, info.party)
            if party is None or party.closed or party.match != info.match:
                return
            _, events = advance_party(party, CloseMatch(info.match, ()), self._clock())
            await try_append(
                store, PARTY_LOG.name(party.code), head, [*map(PARTY_LOG.encode, events)]
            )

    async def _scrub(self, action: Action, subjects: Sequence[str], name: str = "") -> Leftovers:
        async with scrubbing(self._store, self._clock):
            given = await self._log(action, *subjects, name=name)
            orders = await (await self._identities()).backlog()
            # A node's rebuild may just have switched to indexes that lack the latest orders.
            orders += [order for order in given if order not in orders]
            return await Scrub(self._store, orders, self._progress).run() if orders else Leftovers()

    async def _log(self, action: Action, *subjects: str, name: str = "") -> list[Moderated]:
        now = self._clock()
        orders = [Moderated(now, action, subject, name) for subject in subjects]
        await Ledger(self._store).append(orders)
        return orders

    async def _identities(self) -> IdentityRows:
        """As of the whole ledger, even if no node is running."""
        projector = ClubProjector(self._store, IDENTITIES)
        await projector.catch_up()
        if projector.blocked:
            raise StoreError("the ledger has an entry that this version can't read: upgrade")
        return IdentityRows(await Indexes.current(self._store))


async def read_ledger(store: Store) -> AsyncIterator[Entry]:
    async for page in each_page(LEDGER, partial(store.read, LEDGER)):
        try:
            entries = list(map(decode, page.entries))
        except UnreadableEntry as error:
            raise StoreError(str(error)) from None
        for entry in entries:
            yield entry


def _is_result(entry: Entry, code: str) -> bool:
    return isinstance(entry, Result) and entry.match == code


def _no_match(code: str) -> Refusal:
    return Refusal("not_found", "not_in_store", "there is no match {code} in this store", code=code)


def checked_player(text: str) -> str:
    """Someone who has only said hello has left no trace, so any id of the right form is taken."""
    if not re.fullmatch(r"[a-z2-7]{20}", player := text.strip().lower()):
        raise Refusal(
            "bad_request",
            "bad_player_argument",
            "{text} is not a player's id: skippy admin players NAME finds it",
            text=repr(text),
        )
    return player
