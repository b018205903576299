"""The draw for every size of field, and whole tournaments under random interference."""

import contextlib
import random

import pytest

from engine.race import RaceLimits
from engine.refusal import Refusal
from engine.tournament import advance, catch_up, due_at, fold
from engine.tournament import commands as cmd
from engine.tournament.decide import ABANDONED, decide
from engine.tournament.draw import draw, rounds_needed
from engine.tournament.events import Created, Opening, Terms
from engine.tournament.places import places
from race_server.tournaments.tournament_log import TOURNAMENT_LOG

LIMITS = RaceLimits()


@pytest.mark.parametrize(
    ("size", "cut"), [(2, 1), (3, 1), (3, 2), (4, 2), (4, 3), (8, 3), (100, 99)]
)
def test_a_field_of_any_size_gets_fair_heats_and_shrinks(size, cut):
    for count in (*range(2, 140), *range(140, 1000, 31), 512, 513, 999, 1000):
        groups = draw(range(count), size, cut)
        sizes = [len(group.players) for group in groups]
        through = sum(group.advance for group in groups)
        assert sorted(x for group in groups for x in group.players) == list(range(count))
        assert max(sizes) <= size and max(sizes) - min(sizes) <= 1 and 0 < through < count
        # The best seeds are kept apart, and only they get byes, only in a knockout.
        assert [group.players[0] for group in groups] == list(range(len(groups)))
        byes = [group.players[0] for group in groups if len(group.players) == 1]
        assert byes == list(range(len(byes))) and (size == 2 or not byes)
        assert size > 2 or through.bit_count() == 1
        assert (through == 1) == (count <= size)
    assert rounds_needed(1000, 2, 1) == 10


class Run:
    """A tournament and its log, with a server's reports made by hand."""

    def __init__(self, players, size, cut, **terms):
        self.log = [Created(1, "CODE", "key", "owner", "Owner", Terms("Cup", size, cut, **terms))]
        self.state = fold(self.log)
        for player in players:
            self.do(cmd.Enter(player, player))

    def do(self, command):
        self.state, events = advance(self.state, command, 2, LIMITS)
        self.log += events
        assert decide(self.state, command, 2, LIMITS) == [], "a repeat does nothing"

    def open_heats(self):
        undealt = tuple(heat.number for heat in self.state.heats_in_hand if not heat.deal)
        self.do(cmd.Deal(undealt, f"deal {len(self.log)}"))
        heats = self.state.heats_in_hand
        self.do(cmd.OpenHeats(tuple(Opening(x.number, f"M{x.number}", 9) for x in heats)))


@pytest.mark.parametrize("seed", range(60))
def test_any_tournament_ends_with_everyone_placed_and_no_deal_open_early(seed):
    rng = random.Random(seed)
    size, players = rng.randint(2, 6), [f"p{n}" for n in range(rng.randint(2, 40))]
    run, deals, revealed = Run(players, size, rng.randint(1, size - 1)), {}, set()
    run.do(cmd.Start("owner"))
    run.do(cmd.Seed({player: rng.randint(1, 5) for player in players}))
    for _ in range(2000):
        if run.state.finish:
            break
        run.open_heats()
        state = run.state
        deals |= {heat.match: heat.deal for heat in state.heats_in_hand}
        revealed |= state.to_reveal
        run.do(cmd.Reveal(tuple(state.to_reveal)))
        assert not {deals[x] for x in revealed} & {heat.deal for heat in state.heats_in_hand}
        if rng.random() < 0.25 or not state.heats_in_hand:
            player = rng.choice(players)
            meddling = [
                cmd.Withdraw(player),
                cmd.Remove("owner", player),
                cmd.Pause("owner", not state.paused),
                cmd.Rerace("owner", rng.choice(list(deals))),
            ]
            with contextlib.suppress(Refusal):
                run.do(rng.choice(meddling))
            continue
        heat = rng.choice(state.heats_in_hand)
        results = {x: rng.randint(1, 3) for x in heat.players if rng.random() < 0.9}
        run.do(cmd.EndHeat(heat.match, results))
        (ended,) = (x for heats in run.state.rounds for x in heats if x.match == heat.match)
        eligible = results.keys() - state.gone
        best = sorted(eligible, key=lambda x: (results[x], state.entrants[x].seed))
        assert list(ended.advanced) == best[: heat.advance]

    state = run.state
    assert state.finish and due_at(state) is None and revealed | state.to_reveal == set(deals)
    assert fold(TOURNAMENT_LOG.decode(TOURNAMENT_LOG.encode(x)) for x in run.log) == state
    for earlier, later in zip(state.rounds, state.rounds[1:], strict=False):
        drawn = [x for heat in later for x in heat.players]
        assert len(set(drawn)) == len(drawn) < sum(len(heat.players) for heat in earlier)
        assert set(drawn) <= {x for heat in earlier for x in heat.advanced}
    if not state.cancelled:
        table = places(state)
        assert sorted(row.player for row in table) == sorted(players)
        assert [x.round for x in table] == sorted((x.round for x in table), reverse=True)
        assert not state.field or [x.player for x in table if x.place == 1] == state.field


def test_it_starts_on_time_or_is_called_off_and_seeds_by_rating_with_bots_last():
    alone = Run(["a"], 2, 1, starts_at=500).state
    assert catch_up(alone, 499)[1] == [] and catch_up(alone, 500)[0].cancelled
    assert catch_up(Run("ab", 2, 1).state, 2 + ABANDONED)[0].cancelled
    run = Run([], 2, 1, starts_at=500)
    run.do(cmd.EnterBot("owner", "bot", "Fox", 4))
    for player in "abc":
        run.do(cmd.Enter(player, player))
    run.state, (began,) = catch_up(run.state, 9000)
    run.do(cmd.Seed({"a": -3, "b": 30, "c": -3, "bot": 25}))
    assert began.at == 500
    assert [heat.players for heat in run.state.latest_round] == [("b", "bot"), ("a", "c")]
