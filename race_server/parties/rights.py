"""Decides what one viewer may do in a match and its party.

Each method checks a request and gives its `Plan`. Handlers carry the plan out, and `offers.py`
tries it on the state in memory, so what is offered and what is granted can't differ.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple, Self

from engine import party as party_rules
from engine.party import Party
from engine.party import commands as party_cmd
from engine.party.decide import require_not_banned
from engine.party.decide_deals import named_deal
from engine.party.events import Reaction
from engine.race import Race, RaceLimits, Settings, decide, view
from engine.race import commands as cmd
from engine.race.decide.chat import require_may_be_heard
from engine.race.decide.host import require_fit_to_host, require_may_intervene
from engine.race.events import Handicap, Kind
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.parties import visits
from race_server.parties.heats import is_heat
from race_server.parties.visits import Visit
from race_server.runtime.topics import Subscriber


class Plan(NamedTuple):
    """Commands for the party and then for its latest match, and an `entrant` to be removed."""

    party: tuple[party_cmd.Command, ...] = ()
    match: tuple[cmd.Command, ...] = ()
    entrant: str | None = None


def stand_in(visited: Visit) -> str | None:
    """Who runs the party's latest match while its owner and co-hosts are away."""
    party, info = visited.party, visited.latest and visited.latest.info
    if party is None or not info or not info.host or info.host in party.hosts:
        return None
    # A finished match keeps its last host, who stands in only until a rightful one is back.
    relieved = info.finish and any(party.person(host).sessions for host in party.hosts)
    return None if relieved or party.person(info.host).is_out else info.host


class Rights:
    def __init__(self, visited: Visit, viewer: Subscriber, now: int, limits: RaceLimits) -> None:
        self.visited, self.viewer, self.now, self.limits = visited, viewer, now, limits
        self.player = viewer.player

    @classmethod
    def of(cls, caller: Caller, visited: Visit) -> Self:
        return cls(visited, caller, caller.clock(), caller.limits.race)

    @cached_property
    def sight(self) -> view.Sight:
        return visits.sight(self.visited, self.viewer, self.now)

    @property
    def inside(self) -> bool:
        """Whether the viewer has the party's invite. Naming the party shows that they do."""
        return self.sight.inside if self.visited.race else True

    @property
    def has_party_code(self) -> bool:
        """Whether the viewer may be told the party's code. In a quick race nobody may."""
        race = self.visited.race
        is_quick = race is not None and race.info.origin.kind == "quick"
        return bool(self.visited.party_code) and self.inside and not is_quick

    @property
    def may_know_latest(self) -> bool:
        """Whether the viewer may have the code of the party's latest match."""
        latest = self.visited.latest
        if self.inside or latest is None:
            return self.inside
        return bool(latest.seat_of(self.player)) or self.sight.leads_to(latest.info.settings)

    def has_effect(self, plan: Plan) -> bool:
        """Whether the plan would change anything. Raises the `Refusal` that it would meet."""
        party, race = self.visited.party, self.visited.latest or self.visited.race
        changes = plan.entrant is not None
        events: list[party_rules.Event] = []
        for command in plan.party:
            # Only a further command needs the state after the last one's events.
            party = party_rules.fold(events, party)
            assert party is not None
            events = party_rules.decide(party, command, self.now, self.limits)
            changes |= bool(events)
        # After a change to the party, the match's commands only bring it into line.
        return changes or any(race and decide(race, x, self.now, self.limits) for x in plan.match)

    def join(self, kind: Kind = "person") -> Plan:
        race, party, player = self._race(), self.visited.party, self.player
        seat, returning = race.seat_of(player), False
        if party:
            require_not_banned(party, player)
            returning = party.person(player).seated or player in party.hosts
            if party.locked and not (returning or seat or race.info.finish):
                raise Refusal("forbidden", "locked", "the host has locked this race")
        if self.visited.bracket:
            self.visited.bracket.require_may_enter(player, seated=True)
        if seat:
            race.own_seat(player)
        # A match from before parties names no hosts, and its lock lets nobody return.
        joining = cmd.Join(player, self.viewer.name, kind, returning and bool(race.info.hosts))
        decide(race, joining, self.now, self.limits)
        return Plan(match=(joining,))

    def watch(self, *, unseen: bool = False) -> None:
        race, party = self._race(unseen=unseen), self.visited.party
        # Someone who was removed can still watch what anyone can.
        if party and not race.info.settings.public:
            require_not_banned(party, self.player)
        if self.visited.bracket:
            self.visited.bracket.require_may_enter(self.player, seated=False)
        if self.sight.boards:
            raise self.sight.boards

    def chat(self, text: str, key: str) -> Plan:
        party, (race, _, latest, bracket, _) = self._party(), self.visited
        player, name = self.player, self.viewer.name
        if race and not self.inside:
            self._require_guest_is_heard(self._race())
        if not any((line.player, line.key) == (player, key) for line in party.chat):
            if bracket:
                bracket.require_may_chat(player)
            elif latest:
                require_may_be_heard(latest, player)
        # A line is public only if the named match and the latest both are: a member who is still
        # on a public race's results may be replying to the next race's private chat.
        named = race or latest
        public = all(x.info.settings.public for x in (named, latest) if x) and named is not None
        line = party_cmd.Say(player, name, text, key, named.info.match if named else "", public)
        return self._after_arriving(line)

    def react(self, reaction: Reaction, key: str) -> Plan:
        race = self._race()
        self._party()
        seated = race.seat_of(self.player) is not None
        if not seated:
            self.watch()
        if not self.inside:
            self._require_guest_is_heard(race)
        command = party_cmd.React(self.player, race.info.match, reaction, key, seated)
        return self._after_arriving(command)

    def _after_arriving(self, command: party_cmd.Command) -> Plan:
        if self._party().person(self.player).member:
            return Plan((command,))
        return Plan((party_cmd.Arrive(self.player, self.viewer.name, self.inside), command))

    def next_match(self, public: bool | None = None, *, new_series: bool = True) -> Plan:
        """Checks a request for the party's next match, which may be open already."""
        race, latest, player = self.visited.race, self.visited.latest, self.player
        if is_heat(race):
            raise Refusal(
                "forbidden", "heat_has_no_rematch", "this is a tournament's heat: it has no rematch"
            )
        if race and not race.info.finish:
            raise Refusal("wrong_phase", "rematch_after_finish", "a rematch comes after the finish")
        if self.visited.party is None:
            raise Refusal(
                "forbidden",
                "no_rematch",
                "this deal has no rematch: play it again, or start a race",
            )
        party = self.visited.party
        if not party.opened:
            raise Refusal(
                "forbidden", "tournament_draws_rounds", "a tournament draws its own rounds"
            )
        require_not_banned(party, player)
        if not self.may_know_latest:
            raise _next_race_private()
        arrival = (party_cmd.Arrive(player, self.viewer.name, self.inside),)
        changes = public is not None and not (latest and latest.info.settings.public == public)
        if latest and not latest.info.finish:
            return Plan(arrival, (cmd.ChangeSettings(player, {"public": public}),) * changes)
        if party.series_is_over and not new_series:
            raise Refusal("wrong_phase", "series_over", "the series is over")
        is_player = party.person(player).seated or player in party.hosts
        if race and not is_player and party.has_players_present:
            raise Refusal("forbidden", "players_rematch", "only its players can ask for a rematch")
        hosts_away = not any(party.person(host).sessions for host in party.hosts)
        will_host = player in party.hosts or party.never_had_hosts or (hosts_away and self.inside)
        if changes and not will_host:
            raise Refusal("forbidden", "host_only", "only the host can do that")
        return Plan(arrival)

    def lock(self, locked: bool) -> Plan:
        if is_heat(self.visited.race):
            raise Refusal(
                "forbidden",
                "heat_has_no_lock",
                "this is a tournament's heat: only its own players can join it",
            )
        self._party()
        return Plan((party_cmd.Lock(self.player, locked, self._stands_in),))

    def kick(self, other: str) -> Plan:
        party, (_, _, latest, bracket, _) = self._party(), self.visited
        entrant = other if bracket and bracket.removes(self.player, other) else None
        if other not in party.people:
            if not (entrant or latest or self.visited.race):
                raise Refusal("not_found", "not_in_party", "that player is not in this party")
            return Plan(match=() if entrant else (cmd.Kick(self.player, other),), entrant=entrant)
        ban = Plan((party_cmd.Ban(self.player, other, True, self._stands_in),), entrant=entrant)
        if latest and not latest.info.finish and latest.seat_of(other) and self.has_effect(ban):
            require_may_intervene(latest)
        return ban

    def readmit(self, other: str) -> Plan:
        return Plan((party_cmd.Ban(self.player, other, banned=False),))

    def mute(self, other: str, muted: bool) -> Plan:
        self._party()
        return Plan((party_cmd.Mute(self.player, other, muted, self._stands_in),))

    def delete_lines(self, other: str) -> Plan:
        self._party()
        return Plan((party_cmd.DeleteLines(self.player, other, self._stands_in),))

    def cohost(self, other: str, cohost: bool) -> Plan:
        return Plan((party_cmd.NameCohost(self.player, other, cohost),))

    def hand_over(self, other: str) -> Plan:
        """The owner gives the whole party away. A stand-in only names another stand-in."""
        if is_heat(self.visited.race):
            raise Refusal(
                "forbidden", "heat_has_no_host", "this is a tournament's heat: it has no host"
            )
        party, latest, player = self._party(), self.visited.latest, self.player
        if latest and player not in party.hosts and other != party.owner:
            if self._stands_in and (not other or party.person(other).is_out):
                raise Refusal("bad_request", "unfit_to_host", "that player can't be host")
            return Plan(match=(cmd.HandOver(player, other),))
        if latest and player == party.owner and latest.seat_of(other):
            require_fit_to_host(latest, other)
        takes_over = player == party.owner != other and bool(latest and not latest.info.finish)
        return Plan(
            (party_cmd.HandOver(player, other),), (cmd.HandOver(other, other),) * takes_over
        )

    def title(self, title: str) -> Plan:
        return Plan((party_cmd.SetTitle(self.player, title),))

    def new_season(self) -> Plan:
        return Plan((party_cmd.BeginSeason(self.player),))

    def overlay(self, code: str, *, renew: bool) -> Plan:
        return Plan((party_cmd.SetOverlayCode(self.player, code, renew),))

    def post_deal(
        self, deal: str, seed: str, settings: Settings, goals: Mapping[str, int], closes_at: int
    ) -> Plan:
        handicaps = tuple(Handicap(*each) for each in goals.items())
        return Plan((party_cmd.PostDeal(self.player, deal, seed, settings, handicaps, closes_at),))

    def cancel_deal(self, deal: str) -> Plan:
        return Plan((party_cmd.CancelDeal(self.player, deal),))

    def play_deal(self, deal: str, match: str = "", number: int | None = None) -> Plan:
        """Without a `number`, the plan has effect for as long as the player has yet to finish."""
        latest = named_deal(self._party(), deal).attempts.get(self.player)
        if number is None:
            number = latest.number + 1 if latest else 0
        return self._after_arriving(party_cmd.OpenAttempt(self.player, deal, match, number))

    @cached_property
    def _stands_in(self) -> bool:
        return stand_in(self.visited) == self.player

    def _race(self, *, unseen: bool = False) -> Race:
        """The match, if the viewer may enter it. An overlay may enter only `unseen`."""
        race, seen = self.visited.race, self.sight
        assert race is not None
        if seen.overlay and not (unseen or seen.inside):
            ties = visits.ties(self.visited.party, self.viewer)._replace(overlay=False)
            seen = view.sight(race, self.player, self.now, ties)
        if seen.match_closed:
            raise seen.match_closed
        return race

    def _party(self) -> Party:
        if self.visited.party is None:
            raise Refusal(
                "forbidden",
                "played_alone",
                "this deal is played alone, on the same terms by everyone",
            )
        return self.visited.party

    def _require_guest_is_heard(self, race: Race) -> None:
        """After the finish, a guest may chat only if they were in the race and may see the next."""
        was_in = self.sight.seated or (self.sight.known and race.info.settings.public)
        if race.info.finish and not was_in:
            raise Refusal("forbidden", "chat_not_in", "only those who were in this race can chat")
        if self.visited.latest and race.info.finish and not self.may_know_latest:
            raise _next_race_private()


def _next_race_private() -> Refusal:
    return Refusal(
        "forbidden", "next_race_private", "the next race is private: ask its host for the link"
    )
