"""How long people wait for each other: in a party's lobby, and for the last racers."""

from engine.race.state import Race

# In milliseconds. A public lobby waits less, since its host is a stranger to those in it.
IDLE_WAIT = 60_000
PUBLIC_IDLE_WAIT = 30_000
# Long enough to reload the page.
ABSENT_WAIT = 5_000
IDLE_RACERS = 120_000
# In a race for the fewest moves, a long pause is good play.
IDLE_THINKERS = 300_000


def waiting_for(race: Race) -> list[str]:
    """The players whom the lobby waits for: connected or expected, and not yet ready."""
    info = race.info
    if info.phase != "lobby":
        return []
    if info.policy.is_heat:
        return list(info.awaited)
    present = (x for x in info.sessions if x in info.seat_numbers or x == awaited_host(race))
    return [player for player in (*present, *info.awaited) if player not in info.ready]


def awaited_host(race: Race) -> str | None:
    """The host, unless they only watch. Until revision 3 the lobby waited for them even then."""
    info = race.info
    watches = info.host in info.sessions and info.host not in info.seat_numbers
    return None if watches and info.revision >= 3 else info.host


def absent(race: Race) -> list[int]:
    """The seats of those who have gone without getting ready."""
    info = race.info
    return [
        seat.number
        for seat in race.seats.values()
        if seat.who.script is None
        and seat.who.player not in info.sessions
        and seat.who.player not in info.ready
    ]


def auto_start_at(race: Race) -> int | None:
    """When a party's lobby starts by itself. None until two are ready, one of them connected."""
    info = race.info
    if info.policy.is_heat and info.phase == "lobby":
        return info.policy.starts_by
    if not info.hosts or info.phase != "lobby" or info.ready.isdisjoint(info.sessions):
        return None
    if len(info.scripted) + len(info.ready & info.seat_numbers.keys()) < 2:
        return None
    if waiting_for(race):
        return info.lobby_changed_at + (PUBLIC_IDLE_WAIT if info.settings.public else IDLE_WAIT)
    return info.unready_left_at + ABSENT_WAIT


def idle_at(race: Race) -> int | None:
    """When the remaining racers count as idle, so that a player who is done may end the race."""
    info = race.info
    if info.phase != "racing" or race.live_racers == len(race.seats) - len(info.scripted):
        return None
    racing = [x for x in race.seats.values() if x.who.script is None and x.status == "racing"]
    if not racing:
        return None
    latest = max((seat.run.actions.last.at for seat in racing if seat.run.n), default=0)
    wait = IDLE_THINKERS if info.settings.rank_by == "moves" else IDLE_RACERS
    return max((info.starts_at or 0) + latest, info.lobby_changed_at) + wait
