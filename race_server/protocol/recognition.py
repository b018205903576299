"""Being recognised at a tunnel's new address: a friend asks, and the operator answers."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from race_server.protocol.base import Push, Reply, Request, about, one_of
from race_server.protocol.party import InParty
from race_server.protocol.replies import Ok
from race_server.protocol.requests import PlayerId
from race_server.protocol.state import Sentence, Time
from race_server.protocol.subscriptions import Subscription

_Id = Annotated[str, Meta(max_length=32)]
_Number = Annotated[str, about("Four digits, which only the asker and the operator are shown.")]


class AbsentMember(Struct, frozen=True):
    """A member of a party who is not there now."""

    player: str
    name: str


class AbsentList(Reply):
    """Whom the asker could say that they are, the latest seen first."""

    members: Annotated[
        list[AbsentMember] | None, about("Null while the lock hides them: ask by `name`.")
    ]


class OwnRecognition(Struct, frozen=True):
    """This device's latest request to be recognised, until it is confirmed or withdrawn."""

    party: str
    name: Annotated[str, about("Who it says that it is.")]
    number: _Number
    state: Annotated[str, one_of(Literal["waiting", "declined", "expired"])]


class ClaimedMember(Struct, frozen=True):
    """What the operator is told of the member whom somebody claims to be."""

    player: str
    name: str
    seen_at: Annotated[Time, about("When they were last in the party.")]
    is_host: Annotated[bool, about("Whether they are its owner or a co-host.")]
    is_racing: Annotated[bool, about("Whether they have a seat in a race that is under way.")]


class WaitingRecognition(Struct, frozen=True):
    """A request that the operator has yet to answer."""

    request: str
    number: _Number
    name: Annotated[str, about("Who the asker says that they are.")]
    label: Annotated[str, about("What the asker calls their device. May be empty.")]
    party: str
    title: str | None
    member: Annotated[ClaimedMember | None, about("Null if a typed name fits nobody absent.")]
    rivals: Annotated[int, about("How many others claim to be the same member.")]
    obstacle: Annotated[Sentence | None, about("Why it can't be confirmed now, if it can't.")]


class RecognitionList(Reply):
    """A visitor through the tunnel gets their `own`, and the operator those `waiting`."""

    own: OwnRecognition | None
    waiting: Annotated[list[WaitingRecognition], about("The oldest first.")]


class RecognitionsChanged(Push, frozen=True):
    """What `recognitions` would now give.

    Sent to connections that have sent `recognitions`.

    A change on another worker, or to who is there, takes up to a second.
    """

    own: OwnRecognition | None
    waiting: list[WaitingRecognition]


class Recognitions(Request[RecognitionList]):
    """Read the requests to be recognised that concern this connection, and start their pushes.

    Sent by a connection whose `place` is `tunnel` or `operator`.

    On a shared server, a visitor at a new address asks to be a member again, and the operator's
    answer links their device. Send this again after a reconnect.
    """


class AbsentMembers(InParty[AbsentList]):
    """List the members whom a visitor may ask to be recognised as.

    Sent by a visitor through the tunnel, whose device is not linked yet.
    """

    subscription: Subscription = None


class AskRecognition(InParty[Ok]):
    """Ask to be recognised as a member.

    Sent by a visitor through the tunnel.

    It replaces the device's earlier request, unless that is the same.
    """

    player: PlayerId | None = None
    name: Annotated[
        str,
        about(
            "In place of `player`: the member whose name is closest. Whether it fits anyone is "
            "not told."
        ),
    ] = ""
    label: Annotated[str, about("Names this device to the operator and the player.")] = ""


class WithdrawRecognition(Request[Ok]):
    """Take back this device's request, or put away its answer.

    Sent by a visitor through the tunnel.
    """


class Recognise(Request[Ok]):
    """Confirm a request that has no `obstacle`.

    Sent by the operator.

    Its device is linked to the member. It gets `identity`, and then opens the party again.
    """

    request: _Id


class DeclineRecognition(Request[Ok]):
    """Decline requests.

    Sent by the operator.
    """

    requests: Annotated[list[_Id], Meta(max_length=100)]
