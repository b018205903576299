"""Who may ask to be recognised as whom, and what keeps the operator from confirming it."""

import difflib
from collections.abc import Mapping, Sequence

from engine.party import Party
from engine.refusal import Refusal
from race_server.club.identity_rows import Account
from race_server.gateway.caller import Caller
from race_server.protocol.recognition import AbsentMember
from race_server.recognition.petitions import MOST_KEPT, Petition

# As many as a party's state lists.
_MEMBERS_SHOWN = 200
_MOST_WAITING = 50
_MOST_FROM_A_NETWORK = 20


def require_visitor(caller: Caller) -> None:
    if caller.place != "tunnel":
        raise Refusal(
            "forbidden",
            "recognition_needs_tunnel",
            "players are recognised only through a server's tunnel: "
            "use a link code or a recovery key",
        )


def require_operator(caller: Caller) -> None:
    if caller.place != "operator":
        raise Refusal(
            "forbidden",
            "operator_only",
            "only the person who shares this server can do that, on their own computer",
        )


def absent_members(party: Party, asker: str) -> list[AbsentMember]:
    absent = [
        (player, person)
        for player, person in party.people.items()
        if person.is_absent_member and player != asker
    ]
    absent.sort(key=lambda each: -each[1].seen_at)
    return [AbsentMember(player, person.name) for player, person in absent[:_MEMBERS_SHOWN]]


def closest_member(members: Sequence[AbsentMember], name: str) -> str:
    """Whom a typed name most likely means, or nobody. Of two namesakes, the one seen last."""
    by_name = {each.name.casefold(): each.player for each in reversed(members)}
    found = difflib.get_close_matches(name.casefold(), by_name, n=1)
    return by_name[found[0]] if found else ""


def require_room(kept: Sequence[Petition], network: str, now: int) -> None:
    """Tokens are free, so a flood is counted by address. Withdrawing does not make room there."""
    if sum(x.network == network and x.state != "confirmed" for x in kept) >= _MOST_FROM_A_NETWORK:
        raise Refusal(
            "limit",
            "too_many_recognitions",
            "your address has asked to be recognised too often: try again in twenty minutes",
        )
    if sum(x.is_waiting(now) for x in kept) >= _MOST_WAITING or len(kept) >= MOST_KEPT:
        raise Refusal(
            "limit",
            "recognitions_full",
            "too many people are waiting to be recognised: tell the person who runs the server",
        )


def require_confirmable(
    petition: Petition, party: Party | None, accounts: Mapping[str, Account], operator: str
) -> None:
    """`accounts` has those of the asker and the member."""
    if party is None or not petition.member:
        raise Refusal("not_found", "no_such_member", "no absent member has that name")
    person, account = party.person(petition.member), accounts[petition.member]
    if petition.member == operator:
        raise Refusal(
            "forbidden",
            "member_is_operator",
            "that is you: link a device of your own with a code from your profile",
        )
    if not person.member or person.is_out or account.banned or account.erased:
        raise Refusal("forbidden", "member_is_out", "that member has been removed or banned")
    if party.person(petition.asker).banned_by is not None or accounts[petition.asker].banned:
        raise Refusal("forbidden", "asker_is_out", "whoever asks has been removed or banned")
    if any(at is not None and at >= petition.at for _, at in account.devices.values()):
        raise Refusal(
            "wrong_phase", "member_has_device", "that member has linked another device meanwhile"
        )
    if person.sessions:
        raise Refusal("wrong_phase", "member_is_here", "that member is here now")
