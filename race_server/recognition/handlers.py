"""A visitor through the tunnel says which member they are, and the operator answers."""

import asyncio
import secrets
from collections.abc import Sequence
from typing import NamedTuple

from engine.party import Party
from engine.party.commands import Expel
from engine.party.decide import require_not_banned
from engine.refusal import Refusal
from engine.tournament.commands import Withdraw
from race_server.club.entries import Linked
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.identity.devices import Devices, checked_label
from race_server.identity.identities import Identities
from race_server.parties import visits
from race_server.parties.accounts import AccountFollower
from race_server.parties.follower import PartyFollower
from race_server.parties.party_type import Parties
from race_server.parties.visits import Visits
from race_server.protocol import recognition as protocol
from race_server.protocol.identity import player_id
from race_server.recognition import rules
from race_server.recognition.desk import Desk, own_petition
from race_server.recognition.petitions import Petition, Petitions
from race_server.runtime.server_log import Secret
from race_server.support import logger
from race_server.support.clock import Clock
from race_server.tournaments.tournament_type import Tournaments


class RecognitionServices(NamedTuple):
    clock: Clock
    secret: Secret
    parties: Parties
    party_follower: PartyFollower
    accounts: AccountFollower
    visits: Visits
    tournaments: Tournaments
    identities: Identities
    devices: Devices
    petitions: Petitions
    desk: Desk
    # Held while a petition is counted and stored, so that a burst can't pass the limits.
    asking: asyncio.Lock


routes = Routes[RecognitionServices]()


@routes.handles(protocol.Recognitions, only_reads=True)
async def recognitions(
    services: RecognitionServices, caller: Caller, _: protocol.Recognitions
) -> protocol.RecognitionList:
    if caller.place != "operator":
        rules.require_visitor(caller)
    shown = await services.desk.follow(caller)
    return protocol.RecognitionList(shown.own, shown.waiting)


@routes.handles(protocol.AbsentMembers, only_reads=True, open_to_banned=False)
async def absent_members(
    services: RecognitionServices, caller: Caller, request: protocol.AbsentMembers
) -> protocol.AbsentList:
    party = await _party_to_ask_in(services, caller, request.party)
    is_hidden = party.ties(caller.player).barred
    return protocol.AbsentList(None if is_hidden else rules.absent_members(party, caller.player))


@routes.handles(protocol.AskRecognition)
async def ask_recognition(
    services: RecognitionServices, caller: Caller, request: protocol.AskRecognition
) -> None:
    party = await _party_to_ask_in(services, caller, request.party)
    member, name = _claimed(party, caller, request)
    label, typed = checked_label(request.label), request.player is None
    async with services.asking:
        now = services.clock()
        await services.petitions.forget_old(now)
        kept = await services.petitions.kept(now)
        earlier = own_petition(kept, caller)
        if earlier and earlier.is_waiting(now):
            # A typed name is compared as typed, or a new number would tell whom it fits.
            same = earlier.name == name if typed else earlier.member == member
            if same and (earlier.party, earlier.typed) == (party.code, typed):
                return
        network = services.secret.derive("network", caller.network.hex()).hex()[:16]
        rules.require_room(kept, network, now)
        petition = Petition(
            asker=caller.player,
            member=member,
            id=secrets.token_hex(12),
            at=now,
            url=caller.url,
            network=network,
            device=player_id(caller.token),
            asker_name=caller.name,
            label=label,
            party=party.code,
            name=name,
            typed=typed,
            number=_unused_number(kept),
        )
        replaced = [earlier._replace(state="withdrawn")] if earlier else []
        await services.petitions.save([*replaced, petition])
    logger.info("somebody asks to be recognised: answer in the game on this computer")
    await services.desk.refresh()


@routes.handles(protocol.WithdrawRecognition, open_to_banned=True)
async def withdraw_recognition(
    services: RecognitionServices, caller: Caller, _: protocol.WithdrawRecognition
) -> None:
    rules.require_visitor(caller)
    if own := own_petition(await services.petitions.kept(services.clock()), caller):
        await services.petitions.save([own._replace(state="withdrawn")])
        await services.desk.refresh()


@routes.handles(protocol.Recognise)
async def recognise(
    services: RecognitionServices, caller: Caller, request: protocol.Recognise
) -> None:
    rules.require_operator(caller)
    petitions = services.petitions
    petition = _with_id(await petitions.kept(services.clock()), request.request, caller)
    async with petitions.answering_for(petition.member or petition.id, services.clock()):
        kept = await petitions.kept(services.clock())
        petition = _with_id(kept, request.request, caller)
        if petition.state != "confirmed":
            await _link(services, petition, caller)
            rivals = [x for x in kept if x.member == petition.member and x.state == "waiting"]
            declined = [x._replace(state="declined") for x in rivals if x != petition]
            await petitions.save([petition._replace(state="confirmed"), *declined])
            logger.info("player recognised", player=petition.member, device=petition.device)
    await _retire_asker(services, petition)
    await services.desk.refresh()


@routes.handles(protocol.DeclineRecognition)
async def decline_recognition(
    services: RecognitionServices, caller: Caller, request: protocol.DeclineRecognition
) -> None:
    rules.require_operator(caller)
    named = [x for x in await services.petitions.kept(services.clock()) if x.id in request.requests]
    await services.petitions.save(
        [x._replace(state="declined") for x in named if x.state == "waiting"]
    )
    await services.desk.refresh()
    if any(x.state == "confirmed" for x in named):
        raise Refusal(
            "wrong_phase",
            "already_recognised",
            "that request has been confirmed already: the member can unlink its device",
        )


async def _party_to_ask_in(services: RecognitionServices, caller: Caller, code: str) -> Party:
    """The lock does not keep a member from asking, since it would let that member in."""
    rules.require_visitor(caller)
    party = await services.visits.named_party(caller, code)
    require_not_banned(party, caller.player)
    device = player_id(caller.token)
    if len(await (await services.identities.rows([device])).players_of(device)) > 1:
        raise Refusal(
            "forbidden",
            "already_linked",
            "this device is linked to a player already: unlink it on your profile first",
        )
    await services.accounts.catch_up(party.code)
    return await services.parties.find(party.code) or party


def _claimed(party: Party, caller: Caller, request: protocol.AskRecognition) -> tuple[str, str]:
    """The member whom the asker claims to be, and a name for them. A typed name stays as typed."""
    absent = rules.absent_members(party, caller.player)
    if request.player is None:
        name = caller.checked_name(request.name)
        return rules.closest_member(absent, name), name
    visits.require_not_barred(party, caller.player)
    for each in absent:
        if each.player == request.player:
            return each.player, each.name
    raise Refusal("wrong_phase", "not_absent", "that player is here now, or is not a member")


def _unused_number(kept: Sequence[Petition]) -> str:
    used = {each.number for each in kept}
    while (number := str(1000 + secrets.randbelow(9000))) in used:
        pass
    return number


def _with_id(kept: Sequence[Petition], id: str, operator: Caller) -> Petition:
    for each in kept:
        if (each.id, each.url) == (id, operator.url):
            return each
    raise _not_waiting()


async def _link(services: RecognitionServices, petition: Petition, operator: Caller) -> None:
    devices = services.devices
    # An earlier try may have reached the ledger, and then failed.
    if await devices.has_used(petition.device, petition.id):
        return
    if not (cases := await services.desk.cases([petition])):
        raise _not_waiting()
    _, party, _, accounts = cases[0]
    rules.require_confirmable(petition, party, accounts, operator.player)
    assert party is not None
    now, member, name = services.clock(), petition.member, party.person(petition.member).name
    await devices.link(
        Linked(now, petition.device, member, petition.id, name, petition.asker_name, petition.label)
    )


async def _retire_asker(services: RecognitionServices, petition: Petition) -> None:
    """The stranger whom the friend was until now leaves the party and its tournament.

    Nobody then waits for them. If the device is unlinked, the party's link brings that player back.
    """
    rows, asker = await services.identities.rows(), petition.asker
    for device in (await rows.account(asker)).devices:
        if (await rows.players_of(device))[-1] == asker:
            return
    tournament = await services.tournaments.find_readable(petition.party)
    if tournament and not tournament.finish and asker in tournament.field:
        await services.tournaments.open(tournament.code).ask(Withdraw(asker))
    party = await services.parties.find_readable(petition.party)
    if party and asker in party.people and asker not in party.hosts:
        await services.visits.ask_party(party, [Expel(asker)])
        await services.party_follower.settle(party.code)


def _not_waiting() -> Refusal:
    return Refusal(
        "wrong_phase",
        "recognition_not_waiting",
        "that request has been answered or withdrawn, or is over ten minutes old",
    )
