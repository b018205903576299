"""Running a series: each round is a match, founded when somebody first asks for it."""

import contextlib
from itertools import takewhile
from typing import NamedTuple

import msgspec

from engine.race import Origin, Race, Refusal
from engine.race.commands import Rematch
from race_server.club.entries import Result, result_of
from race_server.club.series import Series, Terms, log_name, read_series, rounds_projected
from race_server.matches.initial_events import MatchSpec
from race_server.modes import specs
from race_server.modes.node import Node
from race_server.persistence.small_logs import try_append
from race_server.protocol.codes import code_from
from race_server.store import EMPTY


class Standing(NamedTuple):
    """`latest` is None before the first round's lobby, and if it is deleted or damaged."""

    series: Series
    played: list[Result]
    latest: Race | None

    @property
    def finished(self) -> bool:
        return len(self.played) >= self.series.terms.rounds

    @property
    def terms_now(self) -> Terms:
        """The host, settings and bots carry over from round to round."""
        if self.latest is None:
            return self.series.terms
        table, bots = self.latest.table, specs.bot_levels(self.latest)
        changes = {"host": table.host, "settings": table.settings, "bots": bots}
        return msgspec.structs.replace(self.series.terms, **changes)


async def begin(node: Node, terms: Terms) -> Race:
    """The first round of the series for `terms.key`, however often it is asked for."""
    attempt = 0
    while True:
        code = code_from(node.secret.derive("series", terms.key, attempt))
        series = await read_series(node.store, code)
        if series is None:
            await try_append(node.store, log_name(code), EMPTY, [msgspec.msgpack.encode(terms)])
        elif series.terms.key != terms.key:
            attempt += 1
        else:
            first = await node.matches.find_readable(series.matches[0]) if series.matches else None
            return first or await next_round(node, code)


async def standing(node: Node, code: str | None) -> Standing:
    series = await read_series(node.store, code) if code else None
    if series is None:
        raise Refusal("not_found", f"there is no series {code} on this server")
    latest = await node.matches.find_readable(series.matches[-1]) if series.matches else None
    projected = await rounds_projected(await node.queries.indexes(), series.code)
    # Rounds that the projector has not reached are read from their own logs.
    known, recent = {result.match for result in projected}, list[Result]()
    for match in takewhile(lambda match: match not in known, reversed(series.matches)):
        race = await node.matches.find_readable(match)
        if race and race.table.origin.ref == series.code and (result := result_of(race)):
            recent.insert(0, result)
    return Standing(series, projected + recent, latest)


async def next_round(node: Node, code: str) -> Race:
    """The round in hand, which is a new one if the last has finished."""
    while True:
        now = await standing(node, code)
        if now.finished:
            raise Refusal("wrong_phase", "the series is over")
        if now.latest and not now.latest.table.finish:
            return now.latest
        await _add_round(node, now)


async def after(node: Node, last: Race, host: str) -> Race:
    """What a rematch of a round leads to: the next round, or after the final a new series."""
    now = await standing(node, last.table.origin.ref)
    if not now.finished:
        return await next_round(node, now.series.code)
    key = f"after/{now.series.code}"
    return await begin(node, msgspec.structs.replace(now.terms_now, key=key, host=host))


async def _add_round(node: Node, now: Standing) -> None:
    series, terms = now.series, now.terms_now
    origin = Origin("series", series.code)
    if now.latest:
        # The ledger must have the rounds in their order.
        await node.recorder.record([now.latest])

    async def spec() -> MatchSpec:
        race = await specs.new_race(node.solver, terms.host, terms.settings, None, terms.bots)
        return race._replace(origin=origin)

    key = f"series/{series.code}/{len(series.matches)}"
    code = (await node.creator.create(key, spec, lambda x: x.table.origin == origin)).table.match
    await try_append(node.store, log_name(series.code), series.head, [msgspec.msgpack.encode(code)])
    if now.latest:
        # Those still at the last round's results hear of this one. The series' link works anyway.
        table = now.latest.table
        with contextlib.suppress(Refusal):
            await node.matches.open(table.match).ask(Rematch(table.host, code))
