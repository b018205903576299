"""Matches, parties and seats at the default limits, on which the cases make their requests."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from benchmarks.load.racer import SEEDS, Racer, shuffle, winning_line
from benchmarks.load.wire import for_each
from engine.party.events import MatchClosed, Score
from engine.party.state import MATCHES_KEPT, MOST_ATTEMPTS, MOST_PEOPLE
from race_server.club.indexes import Indexes
from race_server.club.ledger import Ledger
from race_server.club.series import rounds_projected
from race_server.parties.party_log import PARTY_LOG
from race_server.protocol import MSGPACK
from race_server.protocol.requests import MOST_ROUNDS
from race_server.store import Store
from race_server.store.raw_logs import try_append
from race_server.support.clock import wall_clock
from race_server.support.limits import Limits

LIMITS = Limits()
SEED = SEEDS[0]
SHUFFLE = shuffle(SEED)
LONGEST_GESTURE = SHUFFLE * (LIMITS.gesture_moves // 2)


class Person(Racer):
    token = ""

    async def enter(self, port: int, token: str | None = None, headers: str = "") -> None:
        await self.connect(port, "/ws", MSGPACK.subprotocol, headers)
        welcome = await self.ask("hello", name="N" * LIMITS.name_length, token=token)
        self.player, self.token = welcome["player"], welcome["token"]

    def request(self, kind: str, **fields: object) -> asyncio.Future[bytes]:
        send = partial(super().request, kind, **fields)
        return send() if kind == "move" else asyncio.ensure_future(_until_served(send))


async def _until_served(send: Callable[[], Awaitable[bytes]]) -> bytes:
    """As clients do: on a busy machine, a crowd can make Redis miss the server's time limit."""
    for _ in range(5):
        try:
            return await send()
        except RuntimeError as refusal:
            if "trying again is safe" not in str(refusal):
                raise
    return await send()


class Stage(NamedTuple):
    """The first of `people` is the host. `fields` are what requests about it take, as `match`."""

    people: list[Person]
    fields: dict[str, Any]

    @property
    def host(self) -> Person:
        return self.people[0]

    async def tell(self, people: Sequence[Person], kind: str, **fields: object) -> None:
        await for_each(people, lambda x: x.request(kind, match=self.fields["match"], **fields))

    async def play(self, gestures: Sequence[Sequence[str]]) -> None:
        match = self.fields["match"]
        for n, moves in enumerate(gestures, 1):
            sent = [x.request("move", match=match, n=n, moves=moves) for x in self.people]
            if n % 20 == 0 or n == len(gestures):
                await asyncio.gather(*sent)
        self.fields["n"] = len(gestures) + 1


Builder = Callable[["Theatre"], Awaitable[Stage]]


class Theatre:
    """Builds each stage when it is first wanted, and keeps it until a case has spoilt it.

    `many` scales a count down, to no less than its second argument. `store` is set for the stages
    that write to it directly.
    """

    store: Store

    def __init__(self, port: int, many: Callable[[int, int], int]) -> None:
        self.port = port
        self.many = many
        self.everyone: list[Person] = []
        self._built: dict[Builder, Stage] = {}

    async def stage(self, builder: Builder, *, keep: bool = False) -> Stage:
        stage = self._built.pop(builder, None) or await builder(self)
        if keep:
            self._built[builder] = stage
        return stage

    def close(self) -> None:
        for person in self.everyone:
            person.close()

    async def people(self, count: int) -> list[Person]:
        people = [Person() for _ in range(self.many(count, min(count, 3)))]
        self.everyone += people
        await for_each(people, lambda person: person.enter(self.port))
        return people

    async def match(self, count: int, *, seated: bool = True, **settings: Any) -> Stage:
        people = await self.people(count)
        deal_choice = {} if {"rounds", "ghosts"} & settings.keys() else {"seed": SEED}
        fields = await people[0].ask("create", countdown=0, **deal_choice, **settings)
        stage = Stage(people, {**fields, "code": fields["match"], "player": people[-1].player})
        await stage.tell(people if seated else (), "join")
        return stage

    async def race(self, count: int, actions: int, **settings: Any) -> Stage:
        stage = await self.match(count, **settings)
        await stage.tell([stage.host], "start")
        await stage.play([SHUFFLE[:1], SHUFFLE[1:]] * self.many(actions // 2, 1))
        return stage


async def strangers(theatre: Theatre) -> Stage:
    return Stage(await theatre.people(LIMITS.players), {})


async def own_lobbies(stage: Stage, **settings: Any) -> list[Stage]:
    """A public lobby for each of its people."""

    async def own_lobby(person: Person) -> Stage:
        fields = await person.ask("create", seed=SEED, countdown=0, public=True, **settings)
        await (own := Stage([person], fields)).tell([person], "join")
        return own

    return await for_each(stage.people, own_lobby)


async def public_lobbies(theatre: Theatre) -> Stage:
    stage = await theatre.stage(strangers, keep=True)
    await own_lobbies(stage)
    return stage


async def games_to_keep(theatre: Theatre) -> Stage:
    """As many steps as fit in a frame."""
    run = {"name": "Ghost", "steps": [(0, move) for move in SHUFFLE] * theatre.many(800, 1)}
    return Stage(await theatre.people(1), {"seed": SEED, "runs": [run] * LIMITS.scripted_players})


async def empty_lobby(theatre: Theatre) -> Stage:
    """One seat will stay free, for a bot."""
    return await theatre.match(LIMITS.players - 1, seated=False, public=True)


async def lobby(theatre: Theatre) -> Stage:
    """A full match, in a party that spectators fill up."""
    stage = await theatre.stage(empty_lobby)
    await stage.tell(stage.people, "join")
    await stage.tell(await theatre.people(MOST_PEOPLE - len(stage.people)), "watch")
    return stage


async def posted_deal(theatre: Theatre) -> Stage:
    """A party with a deal that as many have yet to play as it takes."""
    stage = await theatre.match(MOST_ATTEMPTS)
    terms = {"party": stage.fields["party"], "closes_at": wall_clock() + 86_400_000}
    stage.fields.update(terms | await stage.host.ask("post_deal", **terms))
    await for_each(stage.people, lambda x: x.request("party", party=terms["party"], follow=True))
    return stage


async def chatting(theatre: Theatre) -> Stage:
    people, fields = await theatre.stage(lobby, keep=True)
    return Stage(people[1:101], fields)


async def team_lobby(theatre: Theatre) -> Stage:
    return await theatre.match(LIMITS.players, teams=2)


async def race(theatre: Theatre) -> Stage:
    stage = await theatre.stage(lobby)
    await stage.tell([stage.host], "start")
    await stage.play([SHUFFLE] * 4)
    return stage


async def results(theatre: Theatre) -> Stage:
    return await _ended(await theatre.stage(race))


async def series(theatre: Theatre) -> Stage:
    """Between its rounds."""
    stage = await theatre.match(LIMITS.players, rounds=MOST_ROUNDS)
    await stage.tell([stage.host], "start")
    await stage.play([["s-w"]])
    return await _ended(stage)


async def long_series(theatre: Theatre) -> Stage:
    """Before its last round. The first round's result goes in the ledger again for the others."""
    stage = await series(theatre)
    ask = partial(stage.host.ask, "series", series=stage.fields["series"])
    await ask()
    rounds = await rounds_projected(await Indexes.current(theatre.store), stage.fields["series"])
    others = range(1, theatre.many(MOST_ROUNDS - 1, 2))
    for number in others:
        # Far older, so that the real round stays the latest.
        await Ledger(theatre.store).append([replace(rounds[0], created_at=number, at=number)])
    while (await ask())["played"] <= len(others):  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    return stage


async def delayed_race(theatre: Theatre) -> Stage:
    stage = await theatre.race(32, 180, spectator_delay=0.1)
    return Stage(await theatre.people(200), stage.fields)


async def results_of_200(theatre: Theatre) -> Stage:
    return await _ended(await theatre.race(200, 20))


async def decided(theatre: Theatre) -> Stage:
    """A full match that gives wins and points, since its host has finished."""
    stage = await theatre.race(LIMITS.players, 2, goal=13)
    for n, move in enumerate(winning_line(SEED), stage.fields["n"]):
        with contextlib.suppress(RuntimeError):  # the line goes on past the goal
            await stage.tell([stage.host], "move", n=n, moves=[move])
    return await _ended(stage)


async def full_house(theatre: Theatre) -> Stage:
    """As many as may watch a race of 32."""
    stage = await theatre.race(32, 180)
    return Stage(await theatre.people(LIMITS.spectators), stage.fields)


async def long_evening(theatre: Theatre) -> Stage:
    """A party whose table adds up as many full matches as it keeps. They are put in its log."""
    stage = await theatre.match(1)
    code = (await stage.host.ask("look", match=stage.fields["match"]))["party"]
    stage.fields.update(party=code, code=code)
    scores = tuple(
        Score(f"{place:020}", "N" * LIMITS.name_length, "person", place, 1, False)
        for place in range(1, theatre.many(LIMITS.players, 1) + 1)
    )
    entry = PARTY_LOG.encode(MatchClosed(wall_clock(), stage.fields["match"], scores))
    for _ in range(theatre.many(MATCHES_KEPT, 1)):
        (head,) = await theatre.store.heads([PARTY_LOG.name(code)])
        assert head and await try_append(theatre.store, PARTY_LOG.name(code), head, [entry])
    await stage.host.ask("party", party=code)
    return Stage([stage.host, *await theatre.people(50)], stage.fields)


async def long_seat(theatre: Theatre) -> Stage:
    """One player, with all but a few of a seat's actions taken, each as long as can be."""
    stage = await theatre.match(1)
    await stage.tell([stage.host], "start")
    await stage.play([LONGEST_GESTURE] * theatre.many(LIMITS.seat_actions - 10, 1))
    return stage


async def long_seat_results(theatre: Theatre) -> Stage:
    return await _ended(await theatre.stage(long_seat))


async def long_results(theatre: Theatre) -> Stage:
    """As many players as a race has ghosts, with all their actions taken."""
    return await _ended(await theatre.race(LIMITS.scripted_players, LIMITS.seat_actions))


async def ghost_race(theatre: Theatre) -> Stage:
    raced = await theatre.stage(long_results, keep=True)
    stage = await theatre.match(1, ghosts=raced.fields["match"])
    await stage.tell([stage.host], "start")
    return stage


async def sign_up(theatre: Theatre) -> Stage:
    """One place will stay free, for a bot."""
    people = await theatre.people(LIMITS.players - 1)
    fields = await people[0].ask("create_tournament", title="Cup", heat_size=2)
    return Stage(people, {**fields, "player": people[1].player})


async def heats(theatre: Theatre) -> Stage:
    """The first round is drawn, and `match` is one of its heats."""
    stage = await theatre.stage(sign_up)
    code = stage.fields["tournament"]
    await for_each(stage.people[:-1], lambda person: person.request("enter", tournament=code))
    await stage.host.ask("start_tournament", tournament=code)
    while not stage.fields.get("match"):
        await asyncio.sleep(0.1)
        rounds = (await stage.host.ask("tournament", tournament=code))["rounds"]
        drawn = (heat["match"] for each in rounds for heat in each)
        stage.fields["match"] = next(filter(None, drawn), None)
    return stage


async def linked(theatre: Theatre) -> Stage:
    """A second device, with a code to become the first."""
    first, second = await theatre.people(2)
    code = (await first.ask("link_code"))["code"]
    return Stage([second], {"code": code, "player": first.player, "device": second.player})


async def _ended(stage: Stage) -> Stage:
    await stage.tell([stage.host], "end")
    stage.fields["ghosts"] = stage.fields["match"]
    return stage
