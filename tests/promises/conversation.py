"""An evening that uses every request, to see which fields the replies and pushes have."""

from engine.race.settings import DAY
from engine.solver import solve
from race_server.protocol.catalogue import request_types
from tests.conformance import SEED, WIN
from tests.support.club import skip_to_noon
from tests.support.wire import Wires

# Maps from player ids, whose keys are no fields.
_BY_PLAYER = ("boards", "history")


def _fields(label, value):
    yield label
    if isinstance(value, list):
        for each in value:
            yield from _fields(label, each)
    elif isinstance(value, dict) and label.rpartition(".")[2] not in _BY_PLAYER:
        for name, each in value.items():
            yield from _fields(f"{label}.{name}", each)


class _Notes:
    def __init__(self):
        self.lines, self.asked = set(), set()

    async def ask(self, wire, type, **fields):
        reply = await wire.ok(type, **fields)
        self.asked.add(type)
        self.lines.update(_fields(f"reply {type}", reply))
        return reply

    async def hear(self, wire, type, where=lambda _: True):
        self.lines.update(_fields(f"push {type}", await wire.push(type, where)))


async def converse(server, clock):
    skip_to_noon(clock)
    notes = _Notes()
    async with Wires() as wires:
        ada, bo, cy = [await wires(server, name) for name in ("Ada", "Bo", "Cy")]
        code = await _lobby(notes, ada, bo, cy)
        await _race(notes, code, ada, bo, cy, await wires(server, "Bo", token=bo.token))
        await _party(notes, ada, bo, cy)
        await _tournament(notes, ada, bo, cy)
        await _teams(notes, ada, bo)
        await _ahead(notes, ada)
        await _club(notes, server, clock, ada, bo, cy)
    assert notes.asked == set(request_types())
    return notes.lines


async def _lobby(notes, ada, bo, cy):
    ask = notes.ask
    await ask(ada, "hello", name="Ada")
    await ask(ada, "ping")
    code = (await ask(ada, "create", seed=SEED, public=True, countdown=0.01))["match"]
    for wire in (ada, bo, cy):
        await wire.ok("join", match=code)
    await ask(ada, "races")
    await ask(ada, "settings", match=code, goal=26)
    await ask(ada, "add_bot", match=code, level=1)
    await ask(ada, "kick", match=code, player=cy.player)
    await notes.hear(cy, "removed")
    await ask(ada, "lock", match=code)
    await ask(bo, "ready", match=code)
    await ask(bo, "chat", match=code, text="hello")
    for push in ("lobby", "chat"):
        await notes.hear(ada, push)
    return code


async def _race(notes, code, ada, bo, cy, bo_again):
    ask = notes.ask
    await ask(ada, "start", match=code)
    for push in ("countdown", "started"):
        await notes.hear(ada, push)
    await ask(cy, "watch", match=code)
    await ask(ada, "move", match=code, n=1, moves=[WIN[0]])
    await ask(ada, "undo", match=code, n=2)
    refusal = await ada.refused("out_of_order", "undo", match=code, n=9)
    notes.lines.update(_fields("reply error", refusal))
    await notes.hear(cy, "moved")
    if not any("board" in x for push in cy.pushes("moved") for x in push["actions"]):
        await notes.hear(cy, "moved", lambda push: "board" in push["actions"][-1])
    notes.lines.update(line for push in cy.pushes("moved") for line in _fields("push moved", push))
    for push in ("progress", "audience"):
        await notes.hear(ada, push)
    await ask(cy, "unwatch", match=code)
    board = (await ask(bo_again, "join", match=code, lean=True))["board"]
    await notes.hear(bo, "replaced")
    for n, kind in ((1, "progress"), (2, "counts")):
        await bo_again.ok("move", match=code, n=n, moves=[WIN[n - 1]])
        await notes.hear(bo_again, kind)
    await ask(bo, "resign", match=code)
    await ask(ada, "hand_over", match=code, player=bo.player)
    await ask(bo, "end", match=code)
    await notes.hear(ada, "finished")
    for request in ("look", "record", "review", "splits", "challenge", "rematch", "leave"):
        await ask(bo, request, match=code)
    await notes.hear(ada, "rematch")
    await ask(cy, "hint", board=board)
    await ask(cy, "deal")
    await ask(cy, "keep", seed=SEED, runs=[{"name": "Cy", "steps": [[900, WIN[0]]]}])


async def _party(notes, ada, bo, cy):
    ask = notes.ask
    created = await ask(ada, "create", title="Friday")
    code, party = created["match"], created["party"]
    for wire in (bo, cy):
        await wire.ok("party", party=party, follow=True)
    await ask(ada, "title", party=party, title="Saturday")
    await ask(ada, "cohost", party=party, player=bo.player)
    await ask(ada, "mute", match=code, player=cy.player)
    await ask(ada, "readmit", party=party, player=cy.player)
    await notes.hear(bo, "party_changed")
    await ask(bo, "party", party=party, follow=False)
    await ask(bo, "parties")
    await ask(bo, "resolve", code=party)
    await ask(bo, "results", code=party, csv=True)


async def _teams(notes, ada, bo):
    code = (await ada.ok("create", seed=SEED, teams=2))["match"]
    for wire in (ada, bo):
        await notes.ask(wire, "join", match=code)
    await notes.ask(bo, "team", match=code, team=1)
    await notes.ask(ada, "balance_teams", match=code)
    await ada.ok("end", match=code)
    await notes.hear(bo, "finished", lambda push: push["match"] == code)


async def _ahead(notes, ada):
    code = (await ada.ok("create", seed=SEED, countdown=0.01))["match"]
    await ada.ok("join", match=code, ahead=True)
    await ada.ok("start", match=code)
    await notes.hear(ada, "started", lambda push: push["match"] == code)
    await notes.ask(ada, "move", match=code, n=1, moves=["s-w"])
    await notes.ask(ada, "undo", match=code, n=2)
    await notes.ask(ada, "join", match=code, ahead=True)
    await ada.ok("end", match=code)


async def _tournament(notes, ada, bo, cy):
    ask = notes.ask
    code = (await ask(ada, "create_tournament", title="Cup", countdown=0))["tournament"]
    for wire in (ada, bo, cy):
        await ask(wire, "enter", tournament=code)
    await ask(cy, "withdraw", tournament=code)
    await ask(ada, "enter_bot", tournament=code, level=1)
    bot = (await ask(ada, "tournament", tournament=code))["entrants"][-1]["player"]
    await ask(ada, "remove_entrant", tournament=code, player=bot)
    await ask(ada, "start_tournament", tournament=code)
    await ask(ada, "pause_tournament", tournament=code)
    await notes.hear(bo, "tournament_changed", lambda push: push["match"])
    final = (await bo.ok("tournament", tournament=code))["match"]
    for request in ("join", "resign"):
        for wire in (ada, bo):
            await wire.ok(request, match=final)
    await notes.hear(bo, "tournament_changed", lambda push: push["phase"] == "finished")
    await ask(bo, "tournament", tournament=code)
    await ask(bo, "tournaments")
    await ask(ada, "rerace", tournament=code, match=final)
    await ask(ada, "cancel_tournament", tournament=code)


async def _club(notes, server, clock, ada, bo, cy):
    ask = notes.ask

    async def play(code, *wires):
        for wire in wires:
            await wire.ok("join", match=code)
        await wires[0].ok("start", match=code)
        # A race in which no card comes home rates nobody.
        dealt = (await server.node.matches.find(code)).table.deal
        await wires[0].play(code, [*map(str, solve(dealt, goal=2).moves)])
        for wire in wires:
            await wire.ok("resign", match=code)

    first = await ask(ada, "create", rounds=2, countdown=0)
    await play(first["match"], ada, bo)
    await play((await ada.ok("create", daily=True, countdown=0))["match"], ada)
    await ask(ada, "result", match=first["match"])
    for request in ("series", "next_round"):
        await ask(ada, request, series=first["series"])
    for request in ("daily", "leaderboard", "profile", "history", "quick"):
        await ask(ada, request)
    await ask(ada, "rename", name="Lady Ada")
    await ask(cy, "link", code=(await ask(ada, "link_code"))["code"])
    await notes.hear(cy, "identity")
    await ask(ada, "recovery_key")
    linked = (await ask(ada, "devices"))["devices"][-1]["device"]
    await ask(ada, "unlink", device=linked, player=ada.player)
    clock.skip(DAY)
    await ask(ada, "archive")
    await ask(bo, "erase", player=bo.player)
