"""Several parties and a tournament, whose people do at random what the server offers them."""

import asyncio
import contextlib
import json
import re
from collections import Counter
from itertools import product
from random import Random

from engine.party import deals
from race_server.admin.moderation.orders import Moderator
from race_server.support.limits import Limits
from tests.support.evening import FRIENDS, GOAL, STRANGER, NotNow, winning_line
from tests.support.server import come_to_rest, is_at_rest, registries_of, running
from tests.support.sharing import share_command, tunnel_of
from tests.support.wire import eventually

STEPS = {"act": 45, "bring_a_card_home": 8, "let_time_pass": 4, "pry": 4, "reconnect": 3}
STEPS |= {"follow": 3, "leave": 2, "ban_or_unban": 2, "unlink": 1, "restart": 1, "quick": 1}
STEPS |= {"host": 20, "organise": 5, "attend_to_deals": 14, "come_back_as_a_stranger": 2}
# How often an offered request is picked, if not 1. These keep the races going.
LIKINGS = {"join": 12, "enter": 30, "ready": 6, "start": 5, "rematch": 4, "start_tournament": 6}
LIKINGS |= {"resign": 2, "cancel_tournament": 0.1, "kick": 0.4, "remove_entrant": 0.4}
LIKINGS |= {"watch": 0.4, "withdraw": 0.3, "cancel_deal": 0.2, "play_deal": 8}
LIKINGS |= {"hint": 6, "rewind": 6, "review": 0.3, "report": 0.3}
LIMITS = Limits(connection_matches=100, chat_rate=10**4, player_changes=10**6, player_reports=10**4)
# A deadline that is nearer than this many milliseconds is skipped past before the next step.
CALM = 20_000


class Town(contextlib.AsyncExitStack):
    """Has a method for each of `STEPS`. `story` lists what was done, to explain a failure.

    The clock moves only when it is skipped, and `calm_down` then finishes the server's background
    work. So nothing changes by itself during a step, however slow the machine is.
    """

    def __init__(self, store, clock, wires, seed):
        super().__init__()
        self._store, self._clock, self._wires, self._chance = store, clock, wires, Random(seed)
        self.story, self.granted, self.refused = [], Counter(), Counter()
        self.tabs, self.parties, self.matches, self.cup = {}, [], {}, None
        self.attempts, self._closings, self._last_facts = {}, {}, {}
        self.banned, self.private_lines, self._stranger_saw, self._outcomes = set(), set(), "", {}

    async def begin(self):
        self._clock.stop()
        await self._start_server()
        ada, bo, cy, _ = (self.tabs[name] for name in FRIENDS)
        terms = {"goal": GOAL, "countdown": 0, "time_limit": 600}
        for owner, more in ((ada, {"rounds": 2}), (bo, {"public": True, "teams": 2})):
            self.parties.append((await owner.ok("create", **terms, **more))["party"])
        terms |= {"title": "Cup", "heat_size": 2, "pause": 100, "public": self._coin()}
        self.cup = (await cy.ok("create_tournament", **terms))["tournament"]
        for name in FRIENDS[:3]:
            await self.tabs[name].ok("enter", tournament=self.cup)
        await self._post_deal(ada, self.parties[0])
        await self.calm_down()

    async def step(self):
        while True:
            (name,) = self._chance.choices(list(STEPS), list(STEPS.values()))
            with contextlib.suppress(NotNow):
                self.story.append(name)
                return await getattr(self, name)()
            self.story.pop()

    async def act(self, tab=None, code=None):
        """Send all that is not offered, which must do nothing, and then one thing that is."""
        tab = tab or self.tabs[self._chance.choice(FRIENDS)]
        offered, others = await self._requests(tab, code or await self._somewhere(tab))
        before = self._facts()
        for kind, fields in others:
            reply = await tab.ask(kind, **fields)
            self.refused[kind] += reply["type"] == "error"
            # A repeat is granted, and changes nothing.
            is_repeat = kind not in _NEVER_REPEATS
            is_harmless = reply["type"] == "error" or (is_repeat and self._facts() == before)
            assert is_harmless, f"{tab.name} was not offered {kind} {fields}"
            assert reply.get("code") not in ("unavailable", "rate_limited"), reply
        stranger = self.tabs[STRANGER].player
        offered = [
            (kind, fields)
            for kind, fields in offered
            if not (kind in ("cohost", "hand_over") and fields["player"] == stranger)
        ]
        if not offered:
            return
        likings = [LIKINGS.get(kind, 1) for kind, _ in offered]
        ((kind, fields),) = self._chance.choices(offered, likings)
        self.story[-1] = f"{tab.name} {kind} {fields}"
        if kind == "rewind":
            # Only the solver's search tells whether there is any need to go back.
            reply = await tab.ask(kind, **fields)
            assert reply.get("code") in (None, "illegal_move"), reply
            self.granted[kind] += 1
            return
        if kind == "chat" and not self._is_public(fields["match"]):
            self.private_lines.add(fields["text"])
        await self._send(tab, kind, fields)
        if kind == "react":
            self._clock.skip(10)  # past its rate limit
        self.granted[kind] += 1

    async def host(self):
        tables = [self._race(code).info for code in self.matches]
        hosted = [
            (self.tabs[name], table.match)
            for table in tables
            for name in FRIENDS
            if table.is_host(self.tabs[name].player) and not table.finish
        ]
        if not hosted:
            raise NotNow
        await self.act(*self._chance.choice(hosted))

    async def organise(self):
        await self.act(self.tabs["Cy"], self.cup)

    async def attend_to_deals(self):
        """A friend posts a deal, or takes their attempt at one a step further."""
        tab, party = self.tabs[self._chance.choice(FRIENDS)], self._chance.choice(self.parties)
        state = await tab.ask("party", party=party)
        playable = [x["deal"] for x in state.get("deals", ()) if "play_deal" in x["may"]]
        if not playable:
            if "post_deal" not in state.get("may", ()):
                raise NotNow
            await self._post_deal(tab, party)
            return
        ids = {"party": party, "deal": self._chance.choice(playable)}
        match = {"match": (await self._send(tab, "play_deal", ids))["match"]}
        assert (await tab.ok("play_deal", **ids))["match"] == match["match"]
        self.granted["play_deal"] += 1
        for kind in ("join", "start", "resign")[: self._chance.randint(0, 4)]:
            await self._send(tab, kind, match)

    async def _post_deal(self, tab, party):
        await tab.ok("post_deal", **self._posting(party))

    def _posting(self, party):
        closes_at = self._clock() + self._chance.choice((200_000, 2_000_000))
        return {"party": party, "closes_at": closes_at, "goal": GOAL, "countdown": 0}

    async def pry(self):
        """The stranger is handed a finished race's link, and tries each code they ever got."""
        tab, over = self.tabs[STRANGER], [x for x in self.matches if self._race(x).info.finish]
        self._stranger_saw += self._chance.choice(over) if over else ""
        await tab.ok("races")
        for friend in FRIENDS:
            for request in ("history", "profile"):
                await tab.ask(request, player=self.tabs[friend].player)
        codes = [code for code in self.matches if code in self._seen_by_stranger()]
        for code in codes:
            for request in ("look", "record", "result", "challenge"):
                await tab.ask(request, match=code)
            await tab.ask("party", party=code, follow=True)
            await tab.ask("results", code=code)
        for code in self._chance.sample(codes, min(3, len(codes))):
            self.story.append("pry")
            await self.act(tab, code)
            await self.calm_down()

    async def bring_a_card_home(self):
        seats = [
            (tab, code, seat.run)
            for code in (*self.matches, *self.attempts)
            for tab in self.tabs.values()
            if self._race(code).info.phase == "racing" and tab.player not in self.banned
            if (seat := self._race(code).seat_of(tab.player)) and seat.status == "racing"
        ]
        if not seats:
            raise NotNow
        tab, code, run = self._chance.choice(seats)
        home, moves = run.board.home, []
        for move in winning_line(self._race(code).info.deal.seed)[len(run.gestures) :]:
            moves.append(str(move))
            if (run := run.play([move])).board.home > home:
                break
        await tab.play(code, moves, n=run.n - len(moves))

    async def follow(self):
        tab = self.tabs[self._chance.choice(FRIENDS)]
        await tab.ask("party", party=self._chance.choice(self.parties), follow=self._coin())

    async def leave(self):
        tab = self._chance.choice(list(self.tabs.values()))
        if not tab.entered:
            raise NotNow
        code = self._chance.choice(list(tab.entered))
        del tab.entered[code]
        await tab.ok("leave", match=code)

    async def quick(self):
        for name in self._chance.sample(FRIENDS, 2):
            if (reply := await self.tabs[name].ask("quick"))["type"] == "ok":
                self.matches[reply["match"]] = None
                await self._send(self.tabs[name], "join", {"match": reply["match"]})

    async def reconnect(self):
        name, connections = self._chance.choice(list(self.tabs)), self.server.connections
        self._seen_by_stranger()
        await self.tabs[name].close()
        while self.server.connections == connections:
            await asyncio.sleep(0)
        await self._connect(name)

    async def let_time_pass(self):
        self._clock.skip(self._chance.choice((35, 65, 130, 700)))

    async def ban_or_unban(self):
        player = next(iter(self.banned), None) or self.tabs[self._chance.choice(FRIENDS)].player
        self.banned ^= {player}
        self._clock.skip(0.001)  # the ledger takes the same order at the same time for a repeat
        await Moderator(self.node.store, self._clock).ban(player, banned=player in self.banned)
        await self.node.identities.refresh()

    async def unlink(self):
        """A friend's phone has a party open, and is then unlinked."""
        friend, party = self.tabs[self._chance.choice(FRIENDS)], self._chance.choice(self.parties)
        if friend.player in self.banned:
            raise NotNow
        phone = await self._wires(self.server, "Phone", token=f"phone {len(self.story)}")
        await phone.ok("link", code=(await friend.ok("link_code"))["code"])
        follows = (await phone.ask("party", party=party, follow=True))["type"] == "ok"
        device = (await friend.ok("devices"))["devices"][-1]["device"]
        await friend.ok("unlink", device=device, player=friend.player)
        if follows:
            await phone.push("party_changed", lambda push: push["state"] is None)
        await phone.ask("party", party=party, follow=False)
        assert phone.player not in (await self.node.parties.find(party)).people

    async def come_back_as_a_stranger(self):
        """A friend opens a link through the tunnel with a new token, and the operator answers."""
        name, operator = self._chance.sample(FRIENDS, 2)
        friend, operator = self.tabs[name], self.tabs[operator]
        code = self._chance.choice([*self.parties, self.cup])
        person = self.node.parties.open(code).state.person(friend.player)
        if self.banned & {friend.player, operator.player} or person.is_out or not person.member:
            raise NotNow
        await friend.close()
        await eventually(
            lambda: not self.node.parties.open(code).state.people[friend.player].sessions
        )
        address = {"X-Forwarded-For": f"198.51.100.{len(self.story) % 250}"}
        new = await self._wires(tunnel_of(self.server), "New", additional_headers=address)
        kind = "tournament" if code == self.cup else "party"
        state = await new.ask(kind, **{kind: code})
        assert state.get("key") == "party_locked" or "ask_recognition" in state["may"]
        is_hidden = (await new.ok("absent_members", party=code))["members"] is None
        claim = {"name": person.name} if is_hidden else {"player": friend.player}
        await new.ok("ask_recognition", party=code, **claim)
        (asked,) = (await operator.ok("recognitions"))["waiting"]
        await new.refused("forbidden", "recognise", request=asked["request"])
        if self._coin():
            await operator.ok("decline_recognition", requests=[asked["request"]])
            assert (await new.ok("hello", name="New"))["player"] == new.player
        else:
            await operator.ok("recognise", request=asked["request"])
            assert (await new.push("identity"))["player"] == friend.player
            assert "ask_recognition" not in (await new.ok(kind, **{kind: code}))["may"]
            await new.ok("unlink", device=new.player, player=friend.player)
        assert new.player not in self.node.parties.open(code).state.people
        await new.close()
        await self._connect(name)

    async def restart(self):
        self._seen_by_stranger()
        await self.aclose()
        await self._start_server()

    async def calm_down(self):
        """Let every follower finish, and skip past each deadline that is near."""
        node = self.node
        while True:
            before = self._facts()
            await self._finish_background_work()
            cup = await node.tournament_follower.settled(self.cup)
            self.matches |= {x.match: None for heats in cup.rounds for x in heats if x.match}
            quick = [(await node.matches.find(code)).info.party for code in self.matches]
            for code in dict.fromkeys([*self.parties, self.cup, *quick]):
                await node.parties.find(code)
                await node.party_accounts.catch_up(code)
                party = await node.party_follower.settle(code)
                self.matches |= {party.match: None} if party.match else {}
            dues = [(await node.matches.find(x)).due for x in (*self.matches, *self.attempts)]
            parties = [await node.party_follower.settle(code) for code in self.parties]
            dues += map(deals.due_at, parties)
            due = min(filter(None, [*dues, cup.starts_by]), default=None)
            if due and due < node.clock() + CALM:
                self._clock.skip(max(0, due - node.clock()) / 1000 + 1)
            elif any(x.closed and not x.revealed for party in parties for x in party.deals):
                await asyncio.sleep(0.01)
            elif self._facts() == before and is_at_rest(node):
                return

    async def _finish_background_work(self):
        """Do now what the server does once a second, such as closing a deserted heat."""
        for registry in registries_of(self.node):
            await registry.sweep()
        await come_to_rest(self.server)

    async def check_that_offers_were_pushed(self):
        async def is_told(tab, code):
            state = await tab.ask("look", match=code)
            self._read_pushes(tab)
            if code not in tab.entered or tab.entered[code] == _offer(state):
                return True
            # The changes that come from outside a match are found by a poll.
            self._clock.skip(0.5)
            await self.calm_down()
            tab.patience -= 1
            assert tab.patience, f"{tab.name} has {tab.entered[code]} in {code}: {_offer(state)}"
            return False

        for tab in self.tabs.values():
            for code in list(tab.entered)[-3:]:
                tab.patience = 24  # half seconds: a viewer who came while banned waits for 10 s
                await eventually(lambda tab=tab, code=code: is_told(tab, code))

    async def check_that_all_are_told_the_same_winners(self):
        over = [x for x in self.matches if self._race(x).info.finish and x not in self._outcomes]
        for code in over:
            self._seen_by_stranger()
            states = [await self.tabs[name].ok("look", match=code) for name in FRIENDS]
            table = await self.tabs[FRIENDS[0]].ok("results", code=code)
            assert all(x["outcome"] == table["outcome"] for x in states if "outcome" in x)
            self._outcomes[code] = table["outcome"]["winners"]
        for tab in self.tabs.values():
            for push in (x for x in tab.pushes("finished") if x["match"] not in self.attempts):
                assert push["outcome"]["winners"] == self._outcomes[push["match"]]
        if self.node.tournaments.held(self.cup).state.finish and self.cup not in self._outcomes:
            states = [await self.tabs[x].ok("tournament", tournament=self.cup) for x in FRIENDS]
            assert all(state["outcome"] == states[0]["outcome"] for state in states)
            self._outcomes[self.cup] = states[0]["outcome"]["winners"]
            assert self.banned.isdisjoint(self._outcomes[self.cup])

    async def check_that_deals_count_once_and_stay_sealed(self):
        for code in self.parties:
            party = self._party(code)
            for deal in party.deals:
                assert deal.closed or self._clock() < deal.posted.closes_at
                assert self._closings.setdefault(deal.code, deal.closed) in (None, deal.closed)
                self._closings[deal.code] = deal.closed
                races = [self._race(x) for x in self.attempts]
                races = [x for x in races if x.info.origin.ref == deal.code and x.info.started]
                players = [race.info.creator for race in races]
                assert len(set(players)) == len(players)
                done = {race.info.creator for race in races if race.info.finish}
                if deal.closed:
                    assert {score.player for score in deal.closed.scores} <= done
                    continue
                tab = self._chance.choice([*self.tabs.values()])
                if tab.player not in done:
                    for race in races:
                        for request in ("look", "record", "review", "watch"):
                            reply = await tab.ask(request, match=race.info.match)
                            assert request == "look" or reply["type"] == "error"
                    assert not any(deal.posted.seed in json.dumps(x) for x in tab.frames[-50:])

    def check_that_the_banned_hold_nothing_up(self):
        for table in (self._race(code).info for code in self.matches):
            if not table.finish:
                assert self.banned.isdisjoint({table.host, *table.hosts, *table.awaited})
                assert table.started or self.banned.isdisjoint(table.seat_numbers)

    def check_that_the_stranger_has_nothing_private(self):
        tables = (self._race(code).info for code in self.matches)
        invites = {table.match for table in tables if not (table.finish or table.ever_public)}
        secrets = {*self.parties, self.cup, *invites, *self.private_lines}
        assert [secret for secret in secrets if secret in self._seen_by_stranger()] == []

    async def _somewhere(self, tab):
        """A party, the tournament, or more often a match that is on."""
        running = [code for code in self.matches if not self._race(code).info.finish]
        choices = [*self.parties, self.cup, self.cup, *running * 3, *list(self.matches)[-3:]]
        code = self._chance.choice(choices)
        party = self._race(code).info.party if code in self.matches else None
        if party in self.parties and self._coin():
            await tab.ask("party", party=party)
        return code

    async def _requests(self, tab, code):
        """All that could be sent about this code, as what is offered and what is not."""
        if code == self.cup:
            state = await tab.ok("tournament", tournament=code)
            own, aimed = self._about_tournament(state)
        else:
            kind = "party" if code in self.parties else "match"
            state = await tab.ask("party" if kind == "party" else "look", **{kind: code})
            own, aimed = self._about_people(state, code)
            if kind == "match":
                own, aimed = own | self._about_race(tab, code), aimed | self._seats(code)
            else:
                own["next_round"] = {"series": code}
                own["post_deal"] = self._posting(code)
                own["new_season"] = {"party": code}
        may, may_for = state.get("may", []), state.get("may_for", {})
        offered = [(kind, fields) for kind, fields in own.items() if kind in may]
        others = [(kind, fields) for kind, fields in own.items() if kind not in may]
        for deal, kind in product(state.get("deals", ()), ("play_deal", "cancel_deal")):
            request = kind, {"party": code, "deal": deal["deal"]}
            (offered if kind in deal["may"] else others).append(request)
        if code in self.matches:
            others = [x for x in others if not self._is_only_not_offered(x[0], state)]
            if "report" in may:
                offered += self._reports(tab, code, state)
        shown = [row["player"] for key in _LISTS for row in state.get(key) or ()]
        for player in dict.fromkeys([*shown, *may_for]):
            for kind, fields in aimed.items() if player != tab.player else ():
                request = kind, fields(player) | {"player": player}
                (offered if kind in may_for.get(player, ()) else others).append(request)
        if code == self.cup and "remove_entrant" in may_for.get(tab.player, ()):
            offered.append(("remove_entrant", {"tournament": code, "player": tab.player}))
        return offered, others

    def _is_only_not_offered(self, kind, state):
        """The record is never late, but would spoil the race for one who is still watching it."""
        return kind in ("record", "review", "challenge") and state.get("delayed_until")

    def _reports(self, tab, code, state):
        people = [x["player"] for x in state["players"] if x["kind"] == "person"]
        about = {"match": code, "reason": "chat"}
        return [("report", about | {"player": x}) for x in people if x != tab.player][:1]

    def _about_tournament(self, state):
        cup = {"tournament": self.cup}
        own = dict.fromkeys(("enter", "withdraw", "start_tournament", "cancel_tournament"), cup)
        own["enter_bot"] = cup | {"level": 5}
        own["pause_tournament"] = cup | {"paused": not state["paused"]}
        own["edit_tournament"] = cup | {"pause": state["pause"] + 1}
        return own, {"remove_entrant": lambda _: cup}

    def _about_people(self, state, code):
        match, number = {"match": code}, len(self.story)
        party = self._party(code)
        own = {"rematch": match, "lock": match | {"locked": not party.locked}}
        own["chat"] = match | {"text": f"<line {number}>"}
        aimed = dict.fromkeys(("kick", "delete_lines", "hand_over"), lambda _: match)
        aimed["mute"] = lambda player: match | {"muted": not party.person(player).muted}
        if invite := state.get("party") or state.get("tournament"):
            own["title"] = {"party": invite, "title": f"Night {number}"}
            own["ask_recognition"] = {"party": invite, "name": "Ada"}
            own["overlay"] = {"party": invite, "renew": True}
            aimed["readmit"] = lambda _: {"party": invite}
            aimed["cohost"] = lambda player: {"party": invite, "cohost": player not in party.hosts}
        return own, aimed

    def _about_race(self, tab, code):
        match, table = {"match": code}, self._race(code).info
        own = dict.fromkeys(("join", "watch", "record", "start", "end", "resign"), match)
        own |= dict.fromkeys(("balance_teams", "even_out", "review", "challenge"), match)
        seat = self._race(code).seat_of(tab.player)
        own["rewind"] = match | {"n": seat.run.n + 1 if seat else 1}
        # A request for a hint names no match, and is refused only for a game that is being played.
        if seat and seat.status == "racing" and table.phase == "racing":
            own["hint"] = {"board": seat.run.board.to_json()}
        own["react"] = match | {"reaction": "cheer"}
        own["settings"] = match | {"public": not table.settings.public}
        own["add_bot"] = match | {"level": 5}
        own |= {kind: fields(tab.player) for kind, fields in self._seats(code).items()}
        own["handicap"]["player"] = own["allow_hints"]["player"] = tab.player
        if not table.policy.starts_by_itself:
            own["ready"] = match | {"ready": tab.player not in table.ready}
        return own

    def _seats(self, code):
        match, table = {"match": code}, self._race(code).info
        return {
            "team": lambda player: match | {"team": 2 if table.teams.get(player) == 1 else 1},
            "handicap": lambda player: match | {"goal": None if player in table.goals else 30},
            "allow_hints": lambda player: match | {"allowed": player not in table.hints_for},
        }

    async def _send(self, tab, kind, fields):
        reply = await tab.ok(kind, **fields)
        self._read_pushes(tab, until=reply)
        if kind in ("join", "watch"):
            tab.entered[fields["match"]] = _offer(reply)
        elif kind == "play_deal":
            self.attempts[reply["match"]] = None
        return reply

    def _read_pushes(self, tab, until=None):
        """Keep what a client would know of the matches that it is in."""
        while tab.read < len(tab.frames):
            frame, tab.read = tab.frames[tab.read], tab.read + 1
            if frame is until:
                return
            if frame["type"] == "may" and frame["match"] in tab.entered:
                tab.entered[frame["match"]] = _offer(frame)
            elif frame["type"] in ("resync", "removed", "replaced"):
                tab.entered.pop(frame["match"], None)

    def _facts(self):
        """All that the requests can change, but for who is connected.

        A log keeps its last facts when it leaves the server's memory, which it may at any moment.
        """
        node, by_log = self.node, self._last_facts
        for match in (x for x in node.matches if x.state):
            table = match.state.info
            facts = by_log[match.log] = []
            facts += [table.phase, table.settings, table.ready, table.host, table.teams]
            facts += [table.goals, table.hints_for, table.helped]
            facts += [(x.who.player, x.status) for x in match.state.seats.values()]
        for log, party in ((x.log, x.state) for x in node.parties if x.state):
            facts = by_log[log] = []
            facts += [party.hosts, party.locked, party.title, party.chat, party.overlay_code]
            facts += party.deals
            facts += [party.season, party.past_seasons]
            facts += [party.opened, *((x.muted, x.banned_by) for x in party.people.values())]
        by_log |= {x.log: x.state.length for x in node.tournaments if x.state}
        return dict(by_log)

    def _seen_by_stranger(self):
        tab = self.tabs[STRANGER]
        text = json.dumps(tab.frames[tab.noted :])
        self._stranger_saw += " ".join({*re.findall(r"\b[2-9A-Z]{6}\b|<line \d+>", text)})
        tab.noted = len(tab.frames)
        return self._stranger_saw

    def _is_public(self, code):
        """Whether the stranger may hear a line that is said here: their own always."""
        race = self._race(self._party(code).match if code in self.parties else code)
        return race.info.settings.public or self.story[-1].startswith(STRANGER)

    def _race(self, code):
        return self.node.matches.open(code).state

    def _party(self, code):
        code = code if code in self.parties else self._race(code).info.party
        return self.node.parties.open(code).state

    def _coin(self):
        return self._chance.random() < 0.5

    async def _start_server(self):
        server = running(
            self._store, clock=self._clock, limits=LIMITS, share_command=share_command()
        )
        self.server = await self.enter_async_context(server)
        self.node = self.server.node
        for name in (*FRIENDS, STRANGER):
            await self._connect(name)

    async def _connect(self, name):
        tab = self.tabs[name] = await self._wires(self.server, name, token=f"token of {name}")
        tab.name, tab.entered, tab.read, tab.noted = name, {}, 0, 0


_NEVER_REPEATS = ("join", "watch", "record", "rematch", "next_round", "chat", "react")
_NEVER_REPEATS += ("review", "hint", "rewind")
_LISTS = ("players", "members", "guests", "removed", "entrants")


def _offer(frame):
    return frame.get("may"), frame.get("may_for"), frame.get("stand_in")
