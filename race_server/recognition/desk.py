"""Shows the operator who is waiting to be recognised, and each asker how their request stands."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from engine.party import Party
from engine.race import Race
from engine.refusal import Refusal
from race_server.club.identity_rows import Account
from race_server.gateway.caller import Caller
from race_server.identity.identities import Identities
from race_server.matches.match_type import Matches
from race_server.parties.party_type import Parties
from race_server.protocol.identity import player_id
from race_server.protocol.recognition import (
    ClaimedMember,
    OwnRecognition,
    RecognitionsChanged,
    WaitingRecognition,
)
from race_server.protocol.state import Sentence
from race_server.recognition.petitions import Petition, Petitions
from race_server.recognition.rules import require_confirmable
from race_server.runtime.runtime import Runtime

_POLLED = "petitions"
_NOTHING = RecognitionsChanged(None, [])


class Case(NamedTuple):
    """A waiting petition, with all that its answer depends on. `race` is the party's latest."""

    petition: Petition
    party: Party | None
    race: Race | None
    accounts: dict[str, Account]


class Desk:
    """Reads the petitions each second while any connection follows them, and pushes what changed.

    A view depends on the petitions, a party, a match and the ledger, which any worker can change.
    """

    def __init__(
        self,
        runtime: Runtime,
        petitions: Petitions,
        parties: Parties,
        matches: Matches,
        identities: Identities,
    ) -> None:
        self._clock = runtime.clock
        self._petitions = petitions
        self._parties = parties
        self._matches = matches
        self._identities = identities
        self._shown: dict[Caller, RecognitionsChanged] = {}
        self._follower = runtime.poll(_POLLED, self._push_changes)

    async def follow(self, caller: Caller) -> RecognitionsChanged:
        kept = await self._petitions.kept(self._clock())
        cases = await self.cases(kept) if caller.place == "operator" else []
        shown = self._shown[caller] = self._view(caller, kept, cases)
        return shown

    async def refresh(self) -> None:
        """After a change: those on this node are told of it before its request is answered."""
        self._follower.wake(_POLLED)
        await self._follower.catch_up()

    async def cases(self, kept: Sequence[Petition]) -> list[Case]:
        """A petition no longer counts once its device has become another player."""
        if not (waiting := [each for each in kept if each.is_waiting(self._clock())]):
            return []
        rows = await self._identities.rows([each.device for each in waiting])
        parties = {code: await self._party(code) for code in {each.party for each in waiting}}
        return [
            Case(
                each,
                *parties[each.party],
                {x: await rows.account(x) for x in (each.asker, each.member) if x},
            )
            for each in waiting
            if (await rows.players_of(each.device))[-1] == each.asker
        ]

    async def _party(self, code: str) -> tuple[Party | None, Race | None]:
        party = await self._parties.find_readable(code)
        if party is None or party.closed or party.match is None:
            return party, None
        return party, await self._matches.find_readable(party.match)

    async def _push_changes(self) -> None:
        self._shown = {caller: x for caller, x in self._shown.items() if not caller.gone}
        if not (before := dict(self._shown)):
            return
        kept = await self._petitions.kept(self._clock())
        has_operator = any(caller.place == "operator" for caller in before)
        cases = await self.cases(kept) if has_operator else []
        for caller, shown in before.items():
            # One that has read again meanwhile may know more than this pass does.
            is_current = self._shown[caller] is shown and not caller.gone
            if is_current and (view := self._view(caller, kept, cases)) != shown:
                self._shown[caller] = view
                caller.push(view)

    def _view(
        self, caller: Caller, kept: Sequence[Petition], cases: Sequence[Case]
    ) -> RecognitionsChanged:
        if caller.place == "operator":
            # Nobody is left at an earlier address to take up what they asked for there.
            here = [case for case in cases if case.petition.url == caller.url]
            claims = Counter(case.petition.member for case in here)
            waiting = [_waiting(x, claims[x.petition.member] - 1, caller.player) for x in here]
            return RecognitionsChanged(None, waiting)
        if (own := own_petition(kept, caller)) is None:
            return _NOTHING
        is_late = own.state == "waiting" and not own.is_waiting(self._clock())
        state = "expired" if is_late else own.state
        return RecognitionsChanged(OwnRecognition(own.party, own.name, own.number, state), [])


def own_petition(kept: Sequence[Petition], caller: Caller) -> Petition | None:
    """The one that this connection's device is waiting on, or has yet to hear the end of."""
    asker = player_id(caller.token), caller.player, caller.url
    own = (x for x in reversed(kept) if (x.device, x.asker, x.url) == asker)
    return next((x for x in own if x.state in ("waiting", "declined")), None)


def _waiting(case: Case, rivals: int, operator: str) -> WaitingRecognition:
    petition, party, race, accounts = case
    member = obstacle = None
    try:
        require_confirmable(petition, party, accounts, operator)
    except Refusal as refusal:
        obstacle = Sentence(refusal.key, dict(refusal.values), refusal.message)
    if party and (player := petition.member):
        person, seat = party.person(player), race and race.seat_of(player)
        is_racing = bool(race and race.info.started and seat and seat.status == "racing")
        is_host = player in party.hosts
        member = ClaimedMember(player, person.name, person.seen_at, is_host, is_racing)
    return WaitingRecognition(
        request=petition.id,
        number=petition.number,
        name=petition.name,
        label=petition.label,
        party=petition.party,
        title=party.title if party else None,
        member=member,
        rivals=rivals if member else 0,
        obstacle=obstacle,
    )
