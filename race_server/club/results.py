"""What a finished match gives the ledger: its result, and its par."""

from functools import lru_cache

from engine.race import Race, Seat, Worth, ranked, worth
from engine.race.scoring.standings import is_handicapped, splits
from race_server.club.entries import ParFound, Placing, Result

# Twice as fast as the best game of the fastest bot, which makes a move a second.
_FASTEST_MS_A_CARD = 750
_FASTEST_MS_A_CARD_BEFORE_REVISION_3 = 400
# Autoplay can bring a few cards home at once, so the pace of fewer tells nothing.
SPRINT = 26
SHORTEST_SPRINT = (SPRINT - 1) * _FASTEST_MS_A_CARD
MOVES_TO_TAKE_PART = 10
# Any longer after their last move, a player has gone and is not thinking.
_LONGEST_THOUGHT = 60_000


@lru_cache(maxsize=1)
def result_of(race: Race) -> Result | None:
    """A match's ledger entry, or None if it is unfinished, never started, or imported."""
    info = race.info
    if info.finish is None or not info.started or info.imported:
        return None
    return Result(
        info.match,
        info.created_at,
        info.starts_at or 0,
        *info.origin,
        info.settings.goal,
        info.settings.public,
        not info.seed_chosen,
        placings_of(race),
        info.finish.reason,
        info.revision,
        par=info.par,
        ranked=info.settings.ranked,
        rank_by=info.settings.rank_by,
    )


def placings_of(race: Race) -> tuple[Placing, ...]:
    """How each player of a finished match did, in order of place."""
    worths = worth(race) if race.info.revision > 1 else {}
    return tuple(_placing(race, seat, worths.get(seat.who.player)) for seat in ranked(race))


def par_of(race: Race) -> ParFound | None:
    """The entry for a match's par, or None if it has none or gives no result."""
    info = race.info
    if info.par is None or not info.started or info.imported:
        return None
    return ParFound(info.match, info.created_at, info.par)


def _placing(race: Race, seat: Seat, earned: Worth | None) -> Placing:
    who, run, is_recent = seat.who, seat.run, race.info.revision >= 3
    # By the most cards that were ever home, so that taking them back avoids no loss.
    took_part = run.moves >= MOVES_TO_TAKE_PART and len(seat.firsts) - 1 > run.deal.board.home
    return Placing(
        who.player,
        who.name,
        who.kind,
        who.script is not None and who.kind != "person",
        seat.removed,
        seat.status,
        run.board.home,
        run.moves,
        seat.time,
        run.reached,
        too_fast=who.kind == "person" and _is_too_fast(race, seat),
        worth=earned,
        splits=splits(seat, race.info.settings.goal),
        took_part=took_part or not is_recent,
        played_for=_played_for(race, seat) if is_recent and race.info.started else None,
        goal=seat.goal if is_handicapped(race, seat) else None,
        penalty=seat.penalty,
        level=who.level if is_recent and who.kind == "bot" else None,
        helped=seat.number in race.info.helped,
        unaided=_unaided(race, seat),
    )


def _unaided(race: Race, seat: Seat) -> tuple[int, int, int] | None:
    """The cards home, moves and milliseconds until a player's first help, to judge their pace by.

    None if a host allowed the hints: those last into the next race, so they are part of the pace.
    """
    info = race.info
    if seat.number not in info.helped or seat.who.player in info.hints_for:
        return None
    elapsed = info.helped[seat.number] - (info.starts_at or 0)
    run = seat.run.as_of(elapsed)
    # No card home would say nothing of pace, though this player is the slowest of all.
    home = max(run.board.home, run.deal.board.home + 1)
    return home, run.moves, elapsed - info.joined_late.get(seat.number, 0)


def _is_too_fast(race: Race, seat: Seat) -> bool:
    """Whether no person could have had that many cards home so soon after sitting down."""
    info, home = race.info, seat.run.board.home
    if info.revision < 3:
        shows_pace = seat.time is not None or home >= SPRINT
        return shows_pace and seat.run.reached < (home - 1) * _FASTEST_MS_A_CARD_BEFORE_REVISION_3
    joined = info.joined_late.get(seat.number, 0)
    counts = range(min(SPRINT, info.settings.goal), len(seat.firsts))
    return any(seat.firsts[n][0] - joined < (n - 1) * _FASTEST_MS_A_CARD for n in counts)


def _played_for(race: Race, seat: Seat) -> int:
    info, run = race.info, seat.run
    assert info.finish is not None and info.starts_at is not None
    if not run.n:
        return 0
    stopped = (seat.resigned_at or seat.removed_at or info.finish.at) - info.starts_at
    until = min(stopped, run.actions.last.at + _LONGEST_THOUGHT) if seat.time is None else seat.time
    return until - info.joined_late.get(seat.number, 0)
