"""Says who won a finished race and why. Every page, file and post takes its words from here."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from engine.outcome import NAMES_LISTED, Outcome
from engine.race.delay import over_at
from engine.race.events import Finished
from engine.race.scoring.results import STOPPED, results
from engine.race.scoring.standings import is_handicapped, placed, ranking
from engine.race.scoring.team_score import team_letter
from engine.race.scoring.worth import Worth, is_decided, team_worth, worth
from engine.race.state import Entrant, Race
from engine.sentences import Sentence, say

EQUAL_RESULTS = say("reason_equal_results", "Equal results share a place.")


def outcome(race: Race) -> Outcome:
    """The race must have finished. It is told by the rules of the race's own revision."""
    info, finish = race.info, race.info.finish
    assert finish is not None
    if not (info.started and race.seats):
        headline = say("outcome_never_started", "The race never started")
        unraced = dict.fromkeys(info.seat_numbers, say("result_never_started", "Did not race"))
        return Outcome([], [], headline, list(_ending(race, finish)), unraced)
    worths = worth(race)
    winners = [player for player, earned in worths.items() if earned.won]
    teams = [team for team, earned in team_worth(race).items() if earned.won]
    if len(finish.teams) > 1:
        headline = _team_headline(race, teams)
    else:
        headline = _headline(race, [x.who for _, x in placed(race) if worths[x.who.player].won])
    reasons = list(_ending(race, finish))
    if is_decided(race):
        reasons += (*_about_the_win(race, worths), *_about_the_terms(race))
        reasons += (*_about_teams(finish, worths), *_ties(race))
    else:
        reasons.append(_why_undecided(race))
    reasons += _about_help(race)
    if over_at(race) < finish.at:
        reasons.append(
            say(
                "reason_played_out",
                "Once the people were done, bots and ghosts played out at once, at their own pace.",
            )
        )
    own = results(worths, _stopped(race, finish))
    return Outcome(winners, teams, headline, reasons, own)


def _about_help(race: Race) -> Iterator[Sentence]:
    names = [seat.who.name for _, seat in placed(race) if seat.number in race.info.helped]
    if len(names) > NAMES_LISTED:
        yield say("reason_many_helped", "{count} players had help.", count=len(names))
    elif names:
        yield say("reason_helped", "{names} had help.", names=names)


def _headline(race: Race, winners: list[Entrant]) -> Sentence:
    names = [who.name for who in winners]
    is_round = race.info.origin.kind == "series"
    if len(race.seats) == 1:
        if names:
            return say("outcome_goal_reached", "{name} reached the goal", name=names[0])
        return say("outcome_over", "The race is over")
    if len(names) > NAMES_LISTED:
        return say("outcome_shared_by_many", "{count} players share the win", count=len(names))
    if len(names) > 1:
        return say("outcome_shared", "{names} share the win", names=names)
    if names and winners[0].kind == "ghost":
        return say("outcome_ghost_won", "{name}'s ghost wins", name=names[0])
    if names and is_round:
        return say("outcome_round_won", "{name} wins the round", name=names[0])
    if names:
        return say("outcome_won", "{name} wins", name=names[0])
    if is_round:
        return say("outcome_round_no_winner", "Nobody wins the round")
    return say("outcome_no_winner", "No winner")


def _team_headline(race: Race, teams: list[int]) -> Sentence:
    letters = list(map(team_letter, teams))
    if not letters:
        return say("outcome_no_team_won", "No team wins")
    if len(letters) > 1:
        return say("outcome_teams_shared", "Teams {teams} share the win", teams=letters)
    if race.info.origin.kind == "series":
        return say("outcome_round_team_won", "Team {team} wins the round", team=letters[0])
    return say("outcome_team_won", "Team {team} wins", team=letters[0])


def _name_of_stopper(race: Race, finish: Finished) -> str | None:
    """A match knows only the names of those who have a seat."""
    seat = race.seat_of(finish.by) if finish.by else None
    return seat.who.name if seat else None


def _stopped(race: Race, finish: Finished) -> Sentence:
    if finish.reason == "idle":
        return say("result_stopped_idle", "Stopped while idle")
    if name := _name_of_stopper(race, finish):
        return say("result_stopped_by", "Stopped by {name}", name=name)
    return say("result_stopped_by_host", "Stopped by a host") if finish.by else STOPPED


def _ending(race: Race, finish: Finished) -> Iterator[Sentence]:
    """Why the race ended, unless everyone was simply done."""
    info, name = race.info, _name_of_stopper(race, finish) or ""
    match finish.reason:
        case "done" if not race.seats:
            yield say("reason_all_left", "Everyone left before the start.")
        case "time_limit":
            yield say("reason_time_limit", "Time ran out.")
        case "grace":
            yield say("reason_grace", "The time left after the first finish ran out.")
        case "expired":
            yield say("reason_expired", "Its lobby has closed.")
        case "idle" if not finish.by:
            yield say("reason_heat_deserted", "The last racers had gone, so the heat was ended.")
        case "idle":
            yield say("reason_idle", "The last racers were idle, so {name} ended it.", name=name)
        case "host" if name:
            yield say("reason_ended_by", "{name} ended the race.", name=name)
        case "host" if finish.by and finish.by != info.owner and finish.by in info.hosts:
            yield say("reason_ended_by_cohost", "A co-host ended the race.")
        case "host" if finish.by:
            yield say("reason_ended_by_host", "The host ended the race.")
        case "host" if info.revision < 3:
            yield say("reason_ended_early", "The race was ended early.")
        case "host" if info.policy.is_heat:
            yield say("reason_heat_called_off", "The heat was called off.")
        case "host" if info.origin.kind == "posted":
            yield say("reason_attempt_called_off", "The attempt was called off.")
        case "host":
            yield say("reason_ended_by_operator", "The server's operator ended the race.")


def _why_undecided(race: Race) -> Sentence:
    seats = [seat for seat in race.seats.values() if not seat.removed]
    if not seats:
        return say("reason_all_removed", "Every player was removed, so it gives no win or points.")
    if not any(seat.run.n for seat in race.seats.values()):
        return say("reason_nobody_moved", "Nobody made a move, so it gives no win or points.")
    if all(seat.run.board.home <= race.info.deal.board.home for seat in seats):
        return say(
            "reason_no_card_home",
            "Nobody in the race brought a card home, so it gives no win or points.",
        )
    return say("reason_nobody_finished", "Nobody had finished, so it gives no win or points.")


def _about_the_win(race: Race, worths: Mapping[str, Worth]) -> Iterator[Sentence]:
    earned = worths.values()
    if len(earned) > 1 and any(each.won and each.ended != "finished" for each in earned):
        if _goals_differ(race):
            yield say("reason_nearest_goal", "Nobody reached their goal, so the nearest wins.")
        else:
            yield say("reason_most_cards", "Nobody reached the goal, so the most cards home wins.")
    if any(each.ended == "removed" for each in earned):
        if race.info.revision == 1:
            yield say("reason_removed_kept_place", "A removed player then kept their place.")
        else:
            yield say("reason_removed_last", "Removed players come last, with no points.")
    if any(
        each.interfered and (each.place == 1 or (each.team and each.team.place == 1))
        for each in earned
    ):
        yield say(
            "reason_host_interfered",
            "By the rules of the time, a host who removed a rival or was stopped could not win, "
            "and neither could their team.",
        )
    elif len(earned) > 1 and not any(each.won for each in earned):
        yield say("reason_nobody_beaten", "By the rules of the time, a win took a rival beaten.")


def _goals_differ(race: Race) -> bool:
    return len({seat.goal for seat in race.seats.values()}) > 1


def _about_the_terms(race: Race) -> Iterator[Sentence]:
    """Why the first to finish, or the most cards home, need not be ahead."""
    seats = [seat for _, seat in placed(race) if not seat.removed]
    finishers = [seat for seat in seats if seat.time is not None]
    allowance, penalised = race.info.allowance, [seat for seat in seats if seat.penalty]
    if allowance and penalised:
        first = min(finishers, key=lambda seat: seat.time or 0, default=None)
        if first and first is not finishers[0] and first.penalty:
            yield say(
                "reason_first_but_wasteful",
                "{name} finished first, but lost {seconds} seconds to wasted moves.",
                name=first.who.name,
                seconds=first.penalty // 1000,
            )
        seconds = allowance.penalty // 1000
        if len(penalised) == 1:
            yield say(
                "reason_penalty_for_one",
                "Each of {name}'s moves after the first {free} added {seconds} seconds.",
                name=penalised[0].who.name,
                free=allowance.free_moves(penalised[0].goal),
                seconds=seconds,
            )
        elif any(is_handicapped(race, seat) for seat in penalised):
            yield say(
                "reason_penalty_by_goal",
                "Each move past {moves}, plus {per_card} for each card of one's goal, "
                "added {seconds} seconds.",
                moves=allowance.moves,
                per_card=allowance.per_card,
                seconds=seconds,
            )
        else:
            yield say(
                "reason_penalty",
                "Each move after the first {free} added {seconds} seconds.",
                free=allowance.free_moves(race.info.settings.goal),
                seconds=seconds,
            )
    if race.info.settings.rank_by == "moves" and len(finishers) > 1:
        yield say("reason_fewest_moves", "The fewest moves win, undone ones included.")
    if _goals_differ(race):
        yield say("reason_own_goals", "Each player raced to a goal of their own.")


def _about_teams(finish: Finished, worths: Mapping[str, Worth]) -> Iterator[Sentence]:
    if len(finish.teams) == 1:
        yield say("reason_one_team", "Only one team had players, so no team wins.")
    elif finish.teams and all(team.place == 1 for team in finish.teams):
        yield say("reason_teams_level", "All teams have the same score.")
    elif any(each.place == 1 and each.team and each.team.place > 1 for each in worths.values()):
        yield say("reason_team_score", "A team is scored by the places of all who count for it.")
    if any(each.uncounted and each.ended != "removed" for each in worths.values()):
        yield say("reason_joined_late", "Those who joined late did not count for their teams.")


def _ties(race: Race) -> list[Sentence]:
    """Why neighbours whose results look the same are in this order, each reason once."""
    found, rank = {}, ranking(race)
    order = [(place, seat) for place, seat in placed(race) if not seat.removed]
    for (place, ahead), (next_place, behind) in pairwise(order):
        _, shares, moves, times, _ = zip(rank(ahead), rank(behind), strict=True)
        both_finished = ahead.status == behind.status == "finished"
        if place == next_place:
            why = EQUAL_RESULTS
        elif shares[0] != shares[1] or (both_finished and moves[0] != moves[1]):
            continue
        elif moves[0] != moves[1]:
            why = say("reason_there_in_fewer", "Of two as far along, fewer moves there is ahead.")
        elif moves[0]:
            why = say("reason_time_breaks_tie", "With as many moves, the quicker is ahead.")
        elif times[0] == times[1]:
            why = say("reason_order_of_arrival", "Equal results went in order of arrival.")
        elif not both_finished and ahead.goal != behind.goal:
            why = say("reason_as_far_first", "Of two as far along, the first there is ahead.")
        elif not both_finished:
            why = say("reason_there_first", "With as many cards home, the first there is ahead.")
        elif times[0] // 1000 == times[1] // 1000:
            why = say("reason_milliseconds", "Times are compared to the millisecond.")
        else:
            continue
        found[why.key] = why
    return list(found.values())
