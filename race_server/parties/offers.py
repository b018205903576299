"""Works out `may` and `may_for`, by trying each request on the state in memory."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, partial
from operator import attrgetter
from typing import NamedTuple

from engine.party import Party, deals
from engine.party.state import PostedDeal
from engine.race import Race, RaceLimits, Settings, decide, waiting
from engine.race import commands as cmd
from engine.race.decide.handicaps import may_have_goal
from engine.race.decide.help import require_may_rewind
from engine.race.delay import over_at
from engine.race.events import Handicap, Membership
from engine.race.settings import MINUTE_MS, milliseconds
from engine.race.view import has_sealed_review, sight
from engine.refusal import Refusal
from race_server.parties import views, visits
from race_server.parties.rights import Plan, Rights, stand_in
from race_server.parties.visits import Visit
from race_server.protocol.state import Upcoming
from race_server.runtime.topics import Subscriber

# The parts of a party that can bear on the offers in a match: all but those that a result changes.
_RESULTS = {"at", "closed", "played", "counted", "season", "happenings"}
_without_results = attrgetter(*(name for name in Party._fields if name not in _RESULTS))

# Gives whether a request would have effect, or raises its `Refusal`.
Probe = Callable[[], object]


class Offer(NamedTuple):
    """All that a viewer is told which follows from their rights."""

    may: list[str]
    may_for: dict[str, list[str]]
    stand_in: str | None = None
    next_race: Upcoming | None = None
    # False once the match has become private, for a guest who has no seat in it.
    may_stay: bool = True
    # The `may` of each of the party's deals.
    deals: dict[str, list[str]] = {}  # noqa: RUF012 (never changed in place)


class Offers:
    """The offers of one moment. Viewers whom the rules treat alike share one, and so its cost."""

    def __init__(self, visited: Visit, now: int, limits: RaceLimits) -> None:
        self._visited, self._now, self._limits = visited, now, limits
        self._offers: dict[Hashable, Offer] = {}
        self._stand_in = stand_in(visited)
        self._races = [x for x in (visited.race, visited.latest) if x]
        self._hosts = {
            *(visited.party.hosts if visited.party else ()),
            *(race.info.host for race in self._races),
        }

    def to(self, viewer: Subscriber, *, behind: bool = False) -> Offer:
        """A spectator who is `behind` has yet to be shown the finish."""
        ties = visits.ties_in(self._visited, viewer)
        is_missed = viewer.may_be_a_stranger and any(x != viewer.player for x in self._absent)
        key = self._standing(viewer.player), ties, viewer.banned, behind, is_missed
        if key not in self._offers:
            rights = Rights(self._visited, viewer, self._now, self._limits)
            self._offers[key] = self._offer(rights, behind, is_missed)
        return self._offers[key]

    def _offer(self, rights: Rights, behind: bool, is_missed: bool) -> Offer:
        """A viewer `is_missed` if they could be one of the members who are absent."""
        race, latest, banned = self._visited.race, self._visited.latest, rights.viewer.banned
        probes = _party_probes(rights) | (_match_probes(rights, race, behind) if race else {})
        probes["ask_recognition"] = lambda: is_missed and rights.has_party_code
        may = [x for x in _granted(probes) if rights.viewer.may_send(x)]
        may_for = self._may_for(rights) if rights.player in self._hosts and not banned else {}
        if race is None:
            at_deals = _may_at_deals(rights)
            may += (
                x for x in ("play_deal", "cancel_deal") if any(x in y for y in at_deals.values())
            )
            return Offer(may, may_for, deals=at_deals)
        is_earlier = latest is not None and latest.info.match != race.info.match
        return Offer(
            may,
            may_for,
            self._stand_in if rights.may_know_latest or not is_earlier else None,
            _upcoming(latest) if latest and is_earlier and rights.may_know_latest else None,
            not rights.sight.match_closed,
        )

    def _may_for(self, rights: Rights) -> dict[str, list[str]]:
        shared: dict[Hashable, list[str]] = {}
        found = {}
        for other in dict.fromkeys(self._shown_to(rights)):
            if other == rights.player:
                continue
            if (key := (self._standing(other), other in self._speakers)) not in shared:
                shared[key] = _granted(_probes_at(rights, other))
            if shared[key]:
                found[other] = shared[key]
        return found

    def _shown_to(self, rights: Rights) -> Iterator[str]:
        party = self._visited.party
        for race in self._races:
            yield from race.info.seat_numbers
        if party and rights.inside:
            yield from views.listed(party)
            yield from self._speakers
        elif party:
            yield from (line.player for line in party.visible_chat if rights.sight.hears(line))

    @cached_property
    def _absent(self) -> list[str]:
        people = self._visited.party.people if self._visited.party else {}
        return [player for player, person in people.items() if person.is_absent_member]

    @cached_property
    def _speakers(self) -> dict[str, None]:
        party = self._visited.party
        return dict.fromkeys(line.player for line in party.chat) if party else {}

    def _standing(self, player: str) -> Hashable:
        """All that any rule reads of a player."""
        if player in self._hosts:
            return player
        party, bracket = self._visited.party, self._visited.bracket
        person = party.people.get(player) if party else None
        standing: tuple[Hashable, ...] = (
            person and (person.member, person.seated, person.muted, person.expelled),
            person and (person.banned_by is None, person.lines < self._limits.chat_lines),
            *(_standing_at(deal, player) for deal in (party.deals if party else ())),
            bracket.standing(player) if bracket else None,
            *(_standing_in(race, player) for race in self._races),
        )
        return standing


def _standing_at(deal: PostedDeal, player: str) -> Hashable:
    return player in deal.early_members, player in deal.attempts, deal.has_played(player)


def _standing_in(race: Race, player: str) -> Hashable:
    info, seat = race.info, race.seat_of(player)
    return (
        seat and (seat.status, seat.removed, seat.who.script is None),
        player == info.creator,
        player in info.ready,
        player in info.awaited,
        player in info.banned,
        player in info.hints_for,
        player in info.hosts,
        player in info.policy.entrants,
    )


def _party_probes(rights: Rights) -> dict[str, Probe]:
    party, tried = rights.visited.party, partial(_tried, rights)
    probes: dict[str, Probe] = {
        "chat": tried(rights.chat, "?", ""),
        "rematch": rights.next_match,
    }
    if party:
        probes["lock"] = tried(rights.lock, not party.locked)
        # It can be aimed at any other person who is shown, so it needs no place in `may_for`.
        probes["report"] = lambda: True
    if party and rights.has_party_code:
        probes["title"] = tried(rights.title, "" if party.title else "?")
        probes["overlay"] = tried(partial(rights.overlay, "?", renew=True))
    if rights.visited.race is None:
        probes["next_round"] = partial(rights.next_match, new_series=False)
        probes["new_season"] = tried(rights.new_season)
        probes["post_deal"] = tried(
            rights.post_deal, "", "", Settings(), {}, rights.now + MINUTE_MS
        )
    return probes


def _may_at_deals(rights: Rights) -> dict[str, list[str]]:
    def may(party: Party, deal: PostedDeal) -> list[str]:
        probes: dict[str, Probe] = {
            "play_deal": _tried(rights, rights.play_deal, deal.code),
            "cancel_deal": _tried(rights, rights.cancel_deal, deal.code),
            "record": partial(deals.is_unsealed_for, party, deal, rights.player),
        }
        return [x for x in _granted(probes) if rights.viewer.may_send(x)]

    party = rights.visited.party
    return {deal.code: may(party, deal) for deal in party.deals} if party else {}


def _match_probes(rights: Rights, race: Race, behind: bool) -> dict[str, Probe]:
    """Requests that the race's phase rules out are not tried, since most of the cost is theirs."""
    info, player = race.info, rights.player
    probes: dict[str, Probe] = {
        "join": rights.join,
        "watch": lambda: rights.watch() or True,  # type: ignore[func-returns-value]
        "record": lambda: not (rights.sight.deal or behind),
        "challenge": lambda: not behind and _can_be_challenged(race, rights.now),
        "review": lambda: not (rights.sight.deal or behind) or has_sealed_review(race, player),
    }
    if info.phase == "racing":
        probes["hint"] = lambda: _decided(rights, race, cmd.TakeHint(player))() or True
        probes["rewind"] = partial(require_may_rewind, race, player, rights.now)
    probes["react"] = _tried(rights, rights.react, "cheer", "")
    commands = _lobby_commands(race, player) if info.phase == "lobby" else {}
    if not info.finish:
        commands["allow_hints"] = cmd.AllowHints(player, player, player not in info.hints_for)
        commands |= {"end": cmd.End(player), "resign": cmd.Resign(player)}
    return probes | {request: _decided(rights, race, x) for request, x in commands.items()}


def _lobby_commands(race: Race, player: str) -> dict[str, cmd.Command]:
    info = race.info
    commands: dict[str, cmd.Command] = {
        "ready": cmd.Ready(player, player not in info.ready),
        "start": cmd.Start(player),
        "settings": cmd.ChangeSettings(player, {"countdown": int(not info.settings.countdown)}),
        "add_bot": cmd.AddScripted(player, "", "", "bot", 1, ()),
        "team": _another_team(race, player, player),
        "balance_teams": cmd.AssignTeams(player, (Membership("", 1),)),
        "handicap": _another_goal(race, player, player),
        "even_out": _another_goal(race, player, ""),
    }
    if info.policy.starts_by_itself:
        del commands["ready"]
    if not may_have_goal(race, player):
        del commands["handicap"]
    return commands


def _can_be_challenged(race: Race, now: int) -> bool:
    """Whoever takes a challenge is shown the deal, so it must be open to everyone."""
    if not race.info.finish or sight(race, None, now).deal:
        return False
    return any(seat.run.n for seat in race.seats.values())


def _probes_at(rights: Rights, other: str) -> dict[str, Probe]:
    party, race, tried = rights.visited.party, rights.visited.race, partial(_tried, rights)
    if party is None:
        return {}
    probes = {
        "kick": tried(rights.kick, other),
        "mute": tried(rights.mute, other, not party.person(other).muted),
        "delete_lines": tried(rights.delete_lines, other),
        "hand_over": tried(rights.hand_over, other),
    }
    if rights.has_party_code:
        probes["cohost"] = tried(rights.cohost, other, other not in party.hosts)
        probes["readmit"] = tried(rights.readmit, other)
    if race and not race.info.finish:
        hints = cmd.AllowHints(rights.player, other, other not in race.info.hints_for)
        probes["allow_hints"] = _decided(rights, race, hints)
    if race and race.info.phase == "lobby":
        probes["team"] = _decided(rights, race, _another_team(race, rights.player, other))
        if may_have_goal(race, other):
            probes["handicap"] = _decided(rights, race, _another_goal(race, rights.player, other))
    return probes


def _decided(rights: Rights, race: Race, command: cmd.Command) -> Probe:
    return partial(decide, race, command, rights.now, rights.limits)


def _tried(rights: Rights, plan: Callable[..., Plan], *arguments: object) -> Probe:
    return lambda: rights.has_effect(plan(*arguments))


def _granted(probes: dict[str, Probe]) -> list[str]:
    return [request for request, probe in probes.items() if _is_granted(probe)]


def _is_granted(probe: Probe) -> bool:
    try:
        return bool(probe())
    except Refusal as refusal:
        # A `Sight` keeps its refusals, so a traceback would make a cycle that holds the viewer.
        refusal.__traceback__ = None
        # A client sends such a request again by itself.
        return refusal.code == "rate_limited"


def _another_team(race: Race, player: str, other: str) -> cmd.ChooseTeam:
    return cmd.ChooseTeam(player, other, 2 if race.info.teams.get(other) == 1 else 1)


def _another_goal(race: Race, player: str, other: str) -> cmd.SetGoals:
    return cmd.SetGoals(player, (Handicap(other, 3 if race.info.goal_of(other) == 2 else 2),))


def _upcoming(race: Race) -> Upcoming:
    info = race.info
    return Upcoming(info.match, info.phase, waiting.auto_start_at(race), info.starts_at)


def inputs(visited: Visit) -> list[object]:
    """The same objects for as long as only time can change the offers. The party comes first.

    An ordinary move changes none of them.
    """
    race, party, latest, bracket, posted_in = visited
    found = [
        _without_results(party) if party and race else party,
        *(bracket.version if bracket else ()),
        posted_in,
    ]
    for each in filter(None, (race, latest)):
        found += each.info, each.live_racers, len(each.next_steps)
    return found


def turning_points(visited: Visit, idle_at: int | None) -> list[int]:
    """The times at which the offers change without any event."""
    race, latest = visited.race, visited.latest
    times = [idle_at, latest.info.won_at if latest else None]
    if race:
        info = race.info
        times += info.won_at, info.policy.sealed_until
        if info.finish and info.started:  # when the spectators are shown the finish
            times.append(over_at(race) + milliseconds(info.settings.spectator_delay))
    return [at for at in times if at is not None]


def differ(one: list[object], other: list[object]) -> bool:
    """States are compared by identity, since they are large and never change."""
    pairs = zip(one, other, strict=False)
    return len(one) != len(other) or any(
        x != y if type(x) in (int, tuple) else x is not y for x, y in pairs
    )
