"""A party's running table: what each match scores, and what those add up to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from engine.outcome import with_places
from engine.party.events import Score
from engine.party.state import Party
from engine.race import Race, placed, worth
from engine.race.events import Kind

_points, _won = attrgetter("points"), attrgetter("won")


class Total(NamedTuple):
    """A row of the table. `places` has one for each match counted, None where it was missed."""

    place: int
    player: str
    name: str
    kind: Kind
    points: int
    wins: int
    places: list[int | None]
    team: int | None = None


class TeamTotal(NamedTuple):
    """A row of the teams' table. A team keeps its points whoever plays for it."""

    place: int
    team: int
    points: int
    wins: int
    places: list[int | None]


def row_id(player: str, name: str, kind: Kind, scripted: bool) -> str:
    """The id of a player's row. The server's bots go by name, since their ids change each match."""
    return f"bot-{name}" if scripted and kind == "bot" else player


def scores(race: Race) -> tuple[Score, ...]:
    """What a finished match adds to the table, which is nothing if it never started."""
    if not race.info.started:
        return ()
    results, rows = worth(race), []
    for place, seat in placed(race):
        who, result = seat.who, results[seat.who.player]
        player = row_id(who.player, who.name, who.kind, who.script is not None)
        earned = result.points, result.won, result.team, result.uncounted
        rows.append(Score(player, who.name, who.kind, place, *earned))
    return tuple(rows)


def with_names(party: Party, rows: Iterable[Total]) -> list[Total]:
    """The rows, with each person under their latest name."""
    return [row._replace(name=party.person(row.player).name or row.name) for row in rows]


def expelled(party: Party) -> frozenset[str]:
    """Those who are banned or erased, and the strangers whom friends were until recognised."""
    return frozenset(player for player, person in party.people.items() if person.expelled)


def add_up(matches: Sequence[Sequence[Score]], gone: frozenset[str] = frozenset()) -> list[Total]:
    """The table for these matches' scores: by points, then by wins. Equal rows share a place.

    A player who is `gone` has a row only if they won a match, which would otherwise lack a winner.
    """
    own: defaultdict[str, list[Score]] = defaultdict(list)
    places: defaultdict[str, list[int | None]] = defaultdict(lambda: [None] * len(matches))
    for number, match in enumerate(matches):
        for score in match:
            player = score.player
            # Format 2 gave ghosts of one name one id, and each needs a row of its own.
            while places[player][number] is not None:
                player += "+"
            own[player].append(score)
            places[player][number] = score.place
    merits = {player: (sum(map(_points, x)), sum(map(_won, x))) for player, x in own.items()}
    merits = {player: x for player, x in merits.items() if x[1] or player not in gone}
    best_first, rows = sorted(merits, key=merits.__getitem__, reverse=True), []
    for place, player in with_places(best_first, merits.__getitem__):
        score = own[player][-1]
        who, team = (player, score.name, score.kind), score.team.team if score.team else None
        rows.append(Total(place, *who, *merits[player], places[player], team))
    return rows


def add_up_teams(matches: Sequence[Sequence[Score]]) -> list[TeamTotal]:
    """The teams' table, by the same rules as the players'. Empty if no match had teams."""
    as_players = [
        [
            Score(str(team.team), "", "person", team.place, team.points, team.won)
            for team in sorted({score.team for score in match if score.team})
        ]
        for match in matches
    ]
    return [
        TeamTotal(x.place, int(x.player), x.points, x.wins, x.places) for x in add_up(as_players)
    ]
