"""Whole tournaments with random no-shows, withdrawals, removals, bans, pauses and restarts."""

import contextlib
import random

import pytest

from engine.refusal import Refusal
from engine.tournament import commands as cmd
from engine.tournament import due_at, fold
from engine.tournament.places import places
from engine.tournament.results import fates, heat_outcome, outcome
from engine.tournament.rights import Rights
from engine.tournament.rounds import heats_planned, round_name, rounds_shown
from race_server.tournaments.tournament_type import TOURNAMENT_LOG
from tests.support.tournament_story import LIMITS, TournamentStory


class Evening:
    """Plays one tournament, and keeps its own notes of what has happened."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        size, count = rng.choice((2, 2, 3, 4, 6)), rng.choice((2, 3, 4, 5, 8, 13, 30))
        self.players = ["owner", *(f"p{n}" for n in range(1, count))]
        self.story = TournamentStory(self.players, size, rng.randint(1, size - 1))
        self.absence = rng.choice((0, 0.1, 0.5, 1))
        self.came, self.revealed, self.deals, self.names = set(), set(), {}, {}

    def step(self):
        story, rng = self.story, self.rng
        story.now += 10
        self.deals |= {x.match: x.deal for x in story.open_heats().state.open_heats}
        state = story.state
        self.revealed |= state.to_reveal
        story.do(cmd.Reveal(tuple(state.to_reveal)))
        in_play = {heat.deal for heat in state.open_heats}
        assert in_play.isdisjoint(self.deals.get(match) for match in self.revealed)
        if rng.random() < 0.3 or not state.open_heats:
            with contextlib.suppress(Refusal):
                story.do(self.meddling())
        elif waiting := {x.number for x in state.open_heats if x.is_waiting}:
            started = (x for x in story.start_heats().state.latest_round if x.number in waiting)
            (starts_at,) = {heat.starts_at for heat in started}
            assert starts_at > story.now
        else:
            self.end_a_heat()

    def meddling(self):
        state, rng = self.story.state, self.rng
        player = rng.choice(self.players)
        return rng.choice(
            [
                cmd.Withdraw(player),
                cmd.Remove("owner", player),
                cmd.Exclude(player, rng.random() < 0.5),
                cmd.BarOwner(rng.random() < 0.3),
                cmd.Rename(player, f"{player} {self.story.now}"),
                cmd.Pause("owner", not state.paused),
                cmd.Rerace("owner", rng.choice([*self.deals, "none"])),
                cmd.WaitAgain(state.starts_by or 0),
            ]
        )

    def end_a_heat(self):
        story, rng = self.story, self.rng
        state, heat = story.state, rng.choice(story.state.open_heats)
        results = {x: rng.randint(1, 3) for x in heat.players if rng.random() >= self.absence}
        self.came |= results.keys()
        story.do(cmd.EndHeat(heat.match, results))
        (ended,) = (x for heats in story.state.rounds for x in heats if x.match == heat.match)
        eligible = results.keys() - state.gone
        best = sorted(eligible, key=lambda x: (results[x], state.entrants[x].seed))
        assert list(ended.advanced) == best[: heat.advance]
        told = heat_outcome(story.state, ended)
        is_walkover = [("walkover" in told.results[x].key) for x in told.winners]
        assert is_walkover == [len(best) <= heat.advance] * len(told.winners)

    def check(self):
        state = self.story.state
        planned = heats_planned(state)
        for number, heats in enumerate(rounds_shown(state), 1):
            name = round_name(state, number, planned[number - 1]).key
            assert self.names.setdefault(heats[0].number, name) == name, "a round was renamed"
            assert (name == "round_final") == (len(heats) == 1)
        assert len(state.names_of("owner")) == 1
        assert not (state.owner_barred and state.paused)
        assert all(map(state.remaining, (x for x in state.open_heats if x.is_waiting)))
        for viewer in "owner", "stranger", self.rng.choice(self.players):
            self.check_rights(viewer)

    def check_rights(self, viewer):
        """Each request is tried on a copy: it must have effect exactly if it is offered."""
        story, other = self.story, self.rng.choice(self.players)
        state, rights = story.state, Rights(story.state, viewer, story.now, LIMITS)
        entry = state.entrants.get(viewer)
        tries = {
            "enter": cmd.Enter(viewer, entry.name if entry else "New"),
            "withdraw": cmd.Withdraw(viewer),
            "edit_tournament": cmd.Edit(viewer, {"pause": 7}),
            "enter_bot": cmd.EnterBot(viewer, "bot", "Fox", 3),
            "start_tournament": cmd.Start(viewer),
            "pause_tournament": cmd.Pause(viewer, not state.paused),
            "cancel_tournament": cmd.Cancel(viewer),
            "remove_entrant": cmd.Remove(viewer, other),
        }
        offered = {*rights.may(), *rights.may_for(other)}
        if heats := [heat for heats in state.rounds for heat in heats if heat.match]:
            heat = self.rng.choice(heats)
            tries["rerace"] = cmd.Rerace(viewer, heat.match)
            offered |= {"rerace"}.intersection(rights.may_in(heat, must_race=False))
        assert offered == {request for request, x in tries.items() if self.has_effect(x)}

    def has_effect(self, command):
        copy = TournamentStory.of(self.story.log[:1])
        copy.state, copy.now = self.story.state, self.story.now
        with contextlib.suppress(Refusal):
            return bool(copy.do(command))


@pytest.mark.parametrize("seed", range(150))
def test_any_tournament_ends_and_nobody_missing_wins(seed):
    evening = Evening(seed)
    story, players = evening.story, evening.players
    evening.check()
    story.begin({player: evening.rng.randint(1, 5) for player in players})
    for _ in range(2000):
        evening.check()
        if story.state.finish:
            break
        evening.step()

    state, told = story.state, outcome(story.state)
    assert state.finish and due_at(state) is None
    assert evening.revealed | state.to_reveal >= set(evening.deals)
    assert fold(TOURNAMENT_LOG.decode(TOURNAMENT_LOG.encode(x)) for x in story.log) == state
    for earlier, later in zip(state.rounds, state.rounds[1:], strict=False):
        drawn = [x for heat in later for x in heat.players]
        assert len(set(drawn)) == len(drawn) < sum(len(heat.players) for heat in earlier)
        assert set(drawn) <= {x for heat in earlier for x in heat.advanced}
    assert len(told.winners) <= 1 and set(told.winners) <= evening.came - state.gone
    assert [x for x, fate in fates(state).items() if "champion" in fate] == told.winners
    assert not {"in", "through", "through_by_walkover", "bye"} & set(fates(state).values())
    if told.winners:
        (final,) = state.latest_round
        assert heat_outcome(state, final)[:3] == told[:3]
    table = places(state)
    assert [row.player for row in table if row.place == 1] == told.winners
    assert sorted(row.player for row in table) == ([] if state.cancelled else sorted(players))
    assert [x.round for x in table] == sorted((x.round for x in table), reverse=True)
