"""Friends and a stranger who act at random on a real server, and a note of what they really did."""

import asyncio
import contextlib
import json
from collections import Counter
from random import Random

from tests.support.club import winning_line
from tests.support.server import come_to_rest, running

GOAL = 3
FRIENDS = ("Ada", "Bo", "Cy", "Di")
STRANGER = "Zed"
# How often each step is taken, where it can be.
STEPS = {
    **dict.fromkeys(("create", "restart"), 1),
    **dict.fromkeys(("kick", "readmit", "lock", "end", "resign"), 2),
    **dict.fromkeys(("drop", "open_tab", "change_tabs", "leave", "chat", "toggle_public"), 4),
    **dict.fromkeys(("let_time_pass", "pry", "rematch", "bring_a_card_home"), 7),
    **dict.fromkeys(("join", "ready"), 16),
}


class NotNow(Exception):
    """This step can't be taken as things stand."""


class Evening(contextlib.AsyncExitStack):
    """Has a method for each of `STEPS`. `story` lists those taken, to explain a failure."""

    def __init__(self, store, clock, wires, seed):
        super().__init__()
        self._store, self.clock, self._wires, self._chance = store, clock, wires, Random(seed)
        self.story, self._seen = [], ""
        self.tabs, self.players, self.stranger_tabs = [], {}, []
        self.party = self.owner = None
        self.parties, self.matches, self.ever_public = set(), {}, set()
        self.locked, self.banned = False, set()
        self.private_lines = set()
        # By (match, player): the tab that took the seat last. The sets hold the same pairs.
        self.seats, self.resigned, self.removed = {}, set(), set()
        self.stopped = set()

    async def begin(self):
        # So no deadline passes between a look at the race and the request that relies on it.
        self.clock.stop()
        await self._start_server()
        for name in (*FRIENDS, STRANGER):
            await self._connect(name)
        await self.create()

    async def step(self):
        while True:
            (name,) = self._chance.choices(list(STEPS), list(STEPS.values()))
            self.story.append(name)
            with contextlib.suppress(NotNow):
                return await getattr(self, name)()
            self.story.pop()

    async def race(self):
        """The party's current match, as the server holds it."""
        await come_to_rest(self.server)
        party = await self.server.node.party_follower.settle(self.party)
        race = await self.server.node.matches.find(party.match)
        self.matches[party.match] = self.party
        return race

    def stranger_has_seen(self):
        for tab in self.stranger_tabs:
            self._seen += json.dumps(tab.frames) if tab.frames else ""
            tab.frames.clear()
        return self._seen

    async def create(self):
        tab = self._pick(self._friends())
        if not tab:
            raise NotNow
        public = self._chance.random() < 0.5
        made = await tab.ok("create", goal=GOAL, countdown=0, public=public, time_limit=600)
        self.party, self.owner, self.locked, self.banned = made["party"], tab.player, False, set()
        self.parties.add(self.party)
        self.ever_public |= {made["match"]} if public else set()
        await self._sit(tab, made["match"])

    async def join(self):
        if not (tab := self._pick(self._friends())):
            raise NotNow
        reply = await tab.ask("party", party=self.party)
        if tab.player in self.banned:
            assert reply["code"] == "forbidden"
        elif reply["type"] == "ok":
            await self._sit(tab, reply["match"])
        else:
            assert self.locked and tab.player != self.owner, reply

    async def open_tab(self):
        names = Counter(tab.name for tab in self.tabs)
        name = self._pick([name for name in (*FRIENDS, STRANGER) if names[name] < 2])
        if not name:
            raise NotNow
        await self._connect(name)

    async def change_tabs(self):
        """A racer goes on in a new tab, and presses Back in the old."""
        if not (old := self._pick(self._racing(await self.race()))):
            raise NotNow
        await self._sit(await self._connect(old.name), old.match)
        await self._leave(old)

    async def drop(self):
        if not (tab := self._pick(self.tabs)):
            raise NotNow
        connections = self.server.connections
        self.tabs.remove(tab)
        await tab.close()
        while self.server.connections == connections:
            await asyncio.sleep(0)
        if not any(other.name == tab.name for other in self.tabs) and self._chance.random() < 0.7:
            await self._connect(tab.name)

    async def leave(self):
        """Back or Home, perhaps in a tab whose seat another has taken."""
        if not (tab := self._pick([tab for tab in self.tabs if tab.match])):
            raise NotNow
        await self._leave(tab)

    async def ready(self):
        race = await self.race()
        tabs = [tab for tab in self._seated(race) if tab.player not in race.info.ready]
        if race.info.phase != "lobby" or not (tab := self._pick(tabs)):
            raise NotNow
        await tab.ok("ready", match=tab.match)

    async def bring_a_card_home(self):
        race = await self.race()
        if not (tab := self._pick(self._racing(race))):
            raise NotNow
        run = race.seat_of(tab.player).run
        home, moves = run.board.home, []
        for move in winning_line(race.info.deal.seed)[run.n :]:
            moves.append(str(move))
            if (run := run.play([move])).board.home > home:
                break
        await tab.play(tab.match, moves, n=run.n - len(moves))

    async def resign(self):
        if not (tab := self._pick(self._racing(await self.race()))):
            raise NotNow
        await tab.ok("resign", match=tab.match)
        self.resigned.add((tab.match, tab.player))

    async def chat(self):
        if not (tab := self._pick([tab for tab in self._friends() if tab.match])):
            raise NotNow
        text = f"<line {len(self.story)}>"
        if not (await self.server.node.matches.find(tab.match)).info.settings.public:
            self.private_lines.add(text)
        await tab.ask("chat", match=tab.match, text=text)

    async def rematch(self):
        """From whichever old match the tab is on."""
        last = await self.race()
        tabs = [tab for tab in self._friends() if self.matches.get(tab.match) == self.party]
        tabs = [tab for tab in tabs if (tab.match, tab.player) in self.seats]
        if not last.info.finish or not (tab := self._pick(tabs)):
            raise NotNow
        reply = await tab.ask("rematch", match=tab.match)
        if tab.player in self.banned:
            assert reply["code"] == "forbidden"
            return
        assert reply["type"] == "ok", reply
        race = await self.race()
        assert reply["match"] == race.info.match != last.info.match
        await self._sit(tab, reply["match"])

    async def toggle_public(self):
        race = await self.race()
        if race.info.phase != "lobby" or not (tab := self._host(race)):
            raise NotNow
        await tab.ok("settings", match=race.info.match, public=not race.info.settings.public)
        self.ever_public.add(race.info.match)

    async def lock(self):
        race = await self.race()
        if not (tab := self._host(race)):
            raise NotNow
        reply = await tab.ask("lock", match=race.info.match, locked=not self.locked)
        assert reply["type"] == "ok" or tab.player != self.owner, reply
        self.locked ^= reply["type"] == "ok"

    async def kick(self):
        race = await self.race()
        tab, code = self._host(race), race.info.match
        if not tab or not (player := self._pick(sorted({*self.players.values()} - {tab.player}))):
            raise NotNow
        if (await tab.ask("kick", match=code, player=player))["type"] == "ok":
            assert player != self.owner
            self.banned.add(player)
            if race.info.phase == "racing" and (seat := race.seat_of(player)):
                self.removed |= {(code, player)} if seat.status != "finished" else set()

    async def readmit(self):
        tab = self._pick([tab for tab in self.tabs if tab.player == self.owner])
        if not tab or not (player := self._pick(sorted(self.banned))):
            raise NotNow
        await tab.ok("readmit", party=self.party, player=player)
        self.banned.remove(player)

    async def end(self):
        race = await self.race()
        if race.info.finish or not (tab := self._host(race)):
            raise NotNow
        await tab.ok("end", match=race.info.match)
        self.stopped.add(race.info.match)

    async def let_time_pass(self):
        self.clock.skip(self._chance.choice((1, 6, 35, 65, 130, 700)))

    async def restart(self):
        await self.aclose()
        await self._start_server()
        names, self.tabs = [tab.name for tab in self.tabs], []
        for name in names:
            await self._connect(name)

    async def pry(self):
        """The stranger tries every way on from each code that has come their way."""
        if not (tab := self._pick([tab for tab in self.tabs if tab.name == STRANGER])):
            raise NotNow
        await tab.ok("races")
        await tab.ok("parties")
        for player in self.players.values():
            await tab.ask("history", player=player)
        for code in [code for code in self.matches if code in self.stranger_has_seen()][-3:]:
            for request in ("look", "watch", "record", "rematch"):
                await tab.ask(request, match=code)
            await tab.ask("party", party=code)
            await tab.ask("next_round", series=code)
            await tab.ask("chat", match=code, text="hello?")
            if self._chance.random() < 0.4:
                await self._sit(tab, code)

    async def _start_server(self):
        self.server = await self.enter_async_context(running(self._store, clock=self.clock))

    async def _connect(self, name):
        tab = await self._wires(self.server, name, token=f"token of {name}")
        tab.name, tab.match, self.players[name] = name, None, tab.player
        self.tabs.append(tab)
        self.stranger_tabs += [tab] if name == STRANGER else []
        return tab

    async def _sit(self, tab, code):
        reply = await tab.ask("join", match=code)
        if reply["type"] == "ok":
            assert tab.player not in self.banned or self.matches.get(code) != self.party
            if tab.match not in (None, code):
                await self._leave(tab)
            tab.match, self.seats[code, tab.player] = code, tab
        elif tab.player == self.owner:
            assert reply["code"] == "wrong_phase", reply

    async def _leave(self, tab):
        code, tab.match = tab.match, None
        if self.seats.get((code, tab.player)) is tab:
            self.resigned.add((code, tab.player))
        await tab.ok("leave", match=code)

    def _pick(self, choices):
        return self._chance.choice(choices) if choices else None

    def _friends(self):
        return [tab for tab in self.tabs if tab.name != STRANGER]

    def _seated(self, race):
        code = race.info.match
        return [
            tab
            for tab in self.tabs
            if tab.match == code and self.seats.get((code, tab.player)) is tab
            if race.seat_of(tab.player) and tab.player not in self.banned
        ]

    def _racing(self, race):
        seated = self._seated(race) if race.info.phase == "racing" else []
        return [tab for tab in seated if race.seat_of(tab.player).status == "racing"]

    def _host(self, race):
        return self._pick([tab for tab in self.tabs if tab.player == race.info.host])
