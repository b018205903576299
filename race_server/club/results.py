"""What a finished match gives the ledger: its result, and its par."""

from engine.race import Race, Seat, Worth, ranked, worth
from engine.race.scoring.standings import splits
from race_server.club.entries import ParFound, Placing, Result
from race_server.support.latest import keeps_latest

# The fastest bot takes over 1.5 s for each card that it brings home.
_FASTEST_MS_A_CARD = 400
# Autoplay can bring a few cards home at once, so the pace of fewer tells nothing.
_CARDS_THAT_SHOW_A_PACE = 26


@keeps_latest
def result_of(race: Race) -> Result | None:
    """A match's ledger entry, or None if it is unfinished, never started, or imported."""
    table = race.table
    if table.finish is None or not table.started or table.imported:
        return None
    return Result(
        table.match,
        table.created_at,
        table.starts_at or 0,
        *table.origin,
        table.settings.goal,
        table.settings.public,
        not table.seed_chosen,
        placings_of(race),
        table.finish.reason,
        table.revision,
        par=table.par,
    )


def placings_of(race: Race) -> tuple[Placing, ...]:
    """How each player of a finished match did, in order of place."""
    goal = race.table.settings.goal
    worths = worth(race) if race.table.revision > 1 else {}
    return tuple(_placing(seat, worths.get(seat.who.player), goal) for seat in ranked(race))


def par_of(race: Race) -> ParFound | None:
    """The entry for a match's par, or None if it has none or gives no result."""
    table = race.table
    if table.par is None or not table.started or table.imported:
        return None
    return ParFound(table.match, table.created_at, table.par)


def _placing(seat: Seat, earned: Worth | None, goal: int) -> Placing:
    who, run = seat.who, seat.run
    reached, home = run.reached, run.board.home
    telling = seat.time is not None or home >= _CARDS_THAT_SHOW_A_PACE
    return Placing(
        who.player,
        who.name,
        who.kind,
        who.script is not None and who.kind != "person",
        seat.removed,
        seat.status,
        home,
        run.moves,
        seat.time,
        reached,
        too_fast=who.kind == "person" and telling and reached < (home - 1) * _FASTEST_MS_A_CARD,
        worth=earned,
        splits=splits(seat, goal),
    )
