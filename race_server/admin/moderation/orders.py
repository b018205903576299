"""An operator's orders. Each goes into the ledger, so every node follows it and backups hold it.

Each raises a `Refusal` whose message is for the operator.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.party import Event as PartyEvent
from engine.party import Party
from engine.party import advance as advance_party
from engine.party.commands import CloseMatch
from engine.race import Event, Race, advance, catch_up
from engine.race.commands import End
from engine.refusal import Refusal
from engine.text import clean_text
from engine.tournament import Event as TournamentEvent
from engine.tournament import Tournament
from engine.tournament.commands import End as EndTournament
from engine.tournament.decide import decide as decide_tournament
from race_server.admin.moderation import scrub
from race_server.admin.moderation.overview import unsettled_matches
from race_server.admin.moderation.scrub import Leftovers, Scrub
from race_server.admin.moderation.scrubber import scrubbing
from race_server.admin.rebuilding import Progress
from race_server.admin.salvage import Losses
from race_server.club.entries import Action, Moderated, Result
from race_server.club.entry_codec import decode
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
from race_server.protocol.identity import is_player_id
from race_server.protocol.names import is_fit_name
from race_server.reports.report_log import REPORT_LOG, Closed, Report, open_report
from race_server.runtime.registry import set_lease
from race_server.store import Store, StoreError
from race_server.store.raw_logs import read_whole
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.tournaments.tournament_type import TOURNAMENT_LEASES, TOURNAMENT_LOG


class Voided(NamedTuple):
    """The codes of the matches that were voided, and of those that have no result to void yet."""

    matches: list[str]
    running: list[str]
    leftovers: Leftovers


@dataclass
class Moderator:
    """The orders that rewrite logs return `Leftovers`: what they could not reach."""

    _store: Store
    _clock: Clock
    _progress: Progress = lambda *_: None

    async def ban(self, player: str, *, banned: bool = True) -> None:
        await self._log("ban" if banned else "unban", checked_player(player))

    async def rename(self, player: str, name: str) -> Leftovers:
        player, name, limit = checked_player(player), clean_text(name), Limits().name_length
        if not is_fit_name(name):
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

        def end_match(race: Race | None) -> list[Event]:
            if race is None:
                raise _no_match(code)
            if race.info.finish:
                return []
            race, due = catch_up(race, now := self._clock())
            return due + advance(race, End(None), now)[1]

        def end_tournament(state: Tournament | None) -> list[TournamentEvent]:
            if state is None or state.finish:
                return []
            return decide_tournament(state, EndTournament(), self._clock(), Limits().race)

        ending: Sequence[object]
        if await kind_of(store, code) == "tournament":
            leases = TOURNAMENT_LEASES
            _, ending = await TOURNAMENT_LOG.append(store, code, end_tournament)
        else:
            leases = MATCH_LEASES
            _, ending = await MATCH_LOG.append(store, code, end_match)
        if ending:
            await self._log("end", code)
            # A node takes it up at once, and tells its party, its tournament or its heats.
            await set_lease(store, leases, code)
        return bool(ending)

    async def void(self, code: str) -> Leftovers:
        race, _ = await MATCH_LOG.load(self._store, code)
        if race:
            await self._settle(race)
        elif code not in await self._results():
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
        codes = [
            code
            for code, result in (await self._results()).items()
            if not result.void and any(each.player == player for each in result.placings)
        ]
        return Voided(codes, running, await self._scrub("void", codes))

    async def close_report(self, player: str) -> Report | None:
        """Gives the report as it was closed, or None if none was open."""
        reports, closed = await REPORT_LOG.append(
            self._store,
            checked_player(player),
            lambda stored: [Closed(self._clock())] if open_report(stored).filings else [],
        )
        return reports[-1] if reports and closed else None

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

        def close(party: Party | None) -> list[PartyEvent]:
            if party is None or party.closed or party.match != info.match:
                return []
            return advance_party(party, CloseMatch(info.match, ()), self._clock())[1]

        if info.party:
            await PARTY_LOG.append(store, info.party, close)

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

    async def _results(self) -> dict[str, Result]:
        """The latest result with each code, which is the only one that a void reaches."""
        entries = map(decode, (await read_whole(self._store, LEDGER)).entries)
        return {entry.match: entry for entry in entries if isinstance(entry, Result)}

    async def _identities(self) -> IdentityRows:
        """As of the whole ledger, even if no node is running."""
        projector = ClubProjector(self._store, IDENTITIES)
        await projector.catch_up()
        if projector.blocked:
            raise StoreError("the ledger has an entry that this version can't read: upgrade")
        return IdentityRows(await Indexes.current(self._store))


def _no_match(code: str) -> Refusal:
    return Refusal("not_found", "not_in_store", "there is no match {code} in this store", code=code)


def checked_player(text: str) -> str:
    """Accepts any well-formed id, since a player who has only said hello is stored nowhere."""
    if not is_player_id(player := text.strip().lower()):
        raise Refusal(
            "bad_request",
            "bad_player_argument",
            "{text} is not a player's id: skippy admin players NAME finds it",
            text=repr(text),
        )
    return player
