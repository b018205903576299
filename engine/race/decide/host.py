"""Decides the commands that only a host may give."""

from engine.game import Deal, IllegalMove, NotationError
from engine.race import commands as cmd
from engine.race import events as ev
from engine.race.actions import Step
from engine.race.deadlines import count_down, has_its_player
from engine.race.json_data import from_plain
from engine.race.run import Run
from engine.race.scoring.standings import finish
from engine.race.settings import RaceLimits, Settings, require_friendly
from engine.race.state import Race, Seat
from engine.race.waiting import idle_at
from engine.refusal import Refusal
from engine.text import clean_text

# Stands in a command for the server, and is no player's id.
SERVER = ""


def start(race: Race, command: cmd.Start, at: int, _: RaceLimits) -> list[ev.Event]:
    require_host(race, command.player)
    if race.info.starts_at is not None:
        return []
    require_open(race)
    if not (race.seats and has_its_player(race)):
        raise Refusal("wrong_phase", "nobody_joined", "nobody has joined yet")
    return [count_down(race, at)]


def change_settings(
    race: Race, command: cmd.ChangeSettings, at: int, _: RaceLimits
) -> list[ev.Event]:
    require_host_in_lobby(race, command.player)
    try:
        given = from_plain(Settings, {**race.info.settings._asdict(), **command.changes})
    except ValueError as error:
        raise Refusal("bad_request", "malformed", "{detail}", detail=str(error)) from None
    changes = {name: getattr(given, name) for name in command.changes}
    settings = race.info.settings.changed(changes).checked()
    if race.info.seed_chosen:
        require_friendly(settings)
    if settings.ranked or settings.rank_by != "time":
        require_revision_3(race)
    if race.info.policy.always_private:
        require_private_ghosts(settings)
    return [] if settings == race.info.settings else [ev.SettingsChanged(at, settings)]


def add_scripted(
    race: Race, command: cmd.AddScripted, at: int, limits: RaceLimits
) -> list[ev.Event]:
    info = race.info
    if command.newcomer in info.seat_numbers or command.newcomer in info.banned:
        if command.player != SERVER:
            require_host(race, command.player)
        return []
    require_host_in_lobby(race, command.player)
    require_free_seat(race, limits)
    if len(info.scripted) >= limits.scripted_players:
        raise Refusal(
            "limit",
            "too_many_bots",
            "a race takes {most} bots and ghosts at most",
            most=limits.scripted_players,
        )
    script = _checked_script(info.deal, command.script, limits)
    who = command.newcomer, clean_text(command.name), command.kind, command.level, script
    return [ev.Joined(at, info.seats_given, *who)]


def _checked_script(deal: Deal, script: tuple[Step, ...], limits: RaceLimits) -> tuple[Step, ...]:
    """The script in normal form. It is played through now, so that it can't fail in the race."""
    if len(script) > limits.seat_actions + 1:
        raise Refusal(
            "limit",
            "too_many_actions",
            "a seat takes {most} actions at most",
            most=limits.seat_actions,
        )
    if any(len(text.split()) > limits.gesture_moves for _, text in script):
        raise Refusal(
            "limit",
            "gesture_too_long",
            "a gesture holds {most} moves at most",
            most=limits.gesture_moves,
        )
    try:
        run = Run.from_steps(deal, script)
    except IllegalMove as error:
        raise Refusal("illegal_move", "illegal_move", "{detail}", detail=str(error)) from None
    except NotationError as error:
        raise Refusal("bad_request", "malformed", "{detail}", detail=str(error)) from None
    resignation = script[run.n : run.n + 1]
    return (*run.steps(), *resignation)


def lock(race: Race, command: cmd.Lock, at: int, _: RaceLimits) -> list[ev.Event]:
    require_host(race, command.player)
    if command.locked == race.info.locked:
        return []
    require_open(race)
    _require_not_solo(race)
    return [ev.Locked(at, command.locked)]


def kick(race: Race, command: cmd.Kick, at: int, _: RaceLimits) -> list[ev.Event]:
    require_host(race, command.player)
    if command.other in race.info.banned:
        return []
    require_open(race)
    if command.other == command.player:
        raise Refusal("bad_request", "leave_instead", "to go yourself, leave the race")
    seat = named_seat(race, command.other)
    # A heat has no host, and its tournament takes out those who have gone in the name of nobody.
    if command.player:
        require_may_intervene(race)
    if seat.status == "finished":
        raise Refusal(
            "wrong_phase", "player_finished", "that player has finished, and the result stands"
        )
    by = None if command.player == race.info.host else command.player
    return [ev.Left(at, seat.number, kicked=True, by=by)]


def hand_over(race: Race, command: cmd.HandOver, at: int, _: RaceLimits) -> list[ev.Event]:
    if command.other == race.info.host:
        return []
    require_host(race, command.player)
    require_open(race)
    if command.other and command.other not in race.info.hosts:
        require_fit_to_host(race, command.other)
    return [ev.HostChanged(at, command.other)]


def require_fit_to_host(race: Race, player: str) -> None:
    if named_seat(race, player).who.script is not None or player in race.info.banned:
        raise Refusal("bad_request", "unfit_to_host", "that player can't be host")


def name_hosts(race: Race, command: cmd.NameHosts, at: int, _: RaceLimits) -> list[ev.Event]:
    same = race.info.finish or command.hosts == race.info.hosts
    return [] if same else [ev.HostsNamed(at, command.hosts)]


def restore_host(race: Race, _: cmd.RestoreHost, at: int, __: RaceLimits) -> list[ev.Event]:
    info = race.info
    host = next((host for host in info.hosts if host in info.sessions), info.host)
    return [] if info.finish or host == info.host else [ev.HostChanged(at, host)]


def end(race: Race, command: cmd.End, at: int, _: RaceLimits) -> list[ev.Event]:
    """A host can end a friendly race at any time, and anyone who is done once the rest are idle."""
    info, player = race.info, command.player or None
    reason: ev.Reason = "host"
    if player and not (info.is_host(player) and hosts_may_intervene(race)):
        _require_rivals_idle(race, player, at)
        reason = "idle"
    if info.finish:
        return []
    # Earlier revisions logged every early end alike.
    return [finish(race, at, reason, player) if info.revision >= 3 else finish(race, at, "host")]


def _require_rivals_idle(race: Race, player: str, at: int) -> None:
    seat = race.seat_of(player)
    if not seat or seat.status == "racing" or seat.removed:
        require_host(race, player)
        require_may_intervene(race)
    if not race.info.finish and ((idle := idle_at(race)) is None or at < idle):
        require_may_intervene(race)
        raise Refusal(
            "forbidden",
            "others_still_playing",
            "only the host can end the race while others are still playing",
        )


def hosts_may_intervene(race: Race) -> bool:
    """False in a ranked race from its countdown to its finish."""
    return not (race.info.settings.ranked and race.info.phase in ("countdown", "racing"))


def require_may_intervene(race: Race) -> None:
    if not hosts_may_intervene(race):
        raise Refusal(
            "forbidden",
            "ranked_no_host",
            "nobody can stop a ranked race that is being played, or remove a player from it",
        )


def require_host(race: Race, player: str) -> None:
    if not race.info.is_host(player):
        raise Refusal("forbidden", "host_only", "only the host can do that")


def require_host_in_lobby(race: Race, player: str) -> None:
    """Only the server arranges an attempt, with its ghosts and handicaps."""
    is_server = race.info.policy.solo and player == SERVER
    if not is_server:
        require_host(race, player)
    if race.info.phase != "lobby":
        raise Refusal("wrong_phase", "lobby_only", "that can only be done in the lobby")
    if not is_server:
        _require_not_solo(race)


def _require_not_solo(race: Race) -> None:
    if race.info.policy.solo:
        raise Refusal(
            "forbidden", "played_alone", "this deal is played alone, on the same terms by everyone"
        )


def require_revision_3(race: Race) -> None:
    if race.info.revision < 3:
        raise Refusal(
            "bad_request", "old_lobby", "this lobby is older than that way to race: make another"
        )


def require_private_ghosts(settings: Settings) -> None:
    if settings.public:
        raise Refusal(
            "bad_request",
            "ghosts_are_private",
            "a race against ghosts can't be public: it links their match",
        )


def require_open(race: Race) -> None:
    if race.info.finish:
        raise Refusal("wrong_phase", "race_over", "the race is over")


def require_free_seat(race: Race, limits: RaceLimits) -> None:
    if len(race.seats) >= limits.players:
        raise Refusal(
            "limit", "race_full", "the race is full: it takes {most} players", most=limits.players
        )


def named_seat(race: Race, player: str) -> Seat:
    """The seat of the player whom a host's command is about."""
    seat = race.seat_of(player)
    if seat is None:
        raise Refusal("not_found", "not_in_race", "that player is not in this race")
    return seat
