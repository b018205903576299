"""Being recognised at a tunnel's new address: a friend asks, and the operator answers."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from race_server.protocol.base import Push, Reply, Request, about, one_of
from race_server.protocol.party import InParty
from race_server.protocol.replies import Ok
from race_server.protocol.requests import PlayerId
from race_server.protocol.state import Sentence, Time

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
    """What `recognitions` would now give."""

    own: OwnRecognition | None
    waiting: list[WaitingRecognition]


class Recognitions(Request[RecognitionList]):
    """Read the requests to be recognised that concern this connection, and start their pushes."""


class AbsentMembers(InParty[AbsentList]):
    """List the members whom a visitor through the tunnel may ask to be recognised as."""


class AskRecognition(InParty[Ok]):
    """Ask to be recognised as `player`, or as the member called `name`, in place of any other."""

    player: PlayerId | None = None
    name: str = ""
    label: Annotated[str, about("Names this device to the operator and the player.")] = ""


class WithdrawRecognition(Request[Ok]):
    """Take back this device's request, or put away its answer."""


class Recognise(Request[Ok]):
    """Confirm a request, as the operator. Its device is linked to the member."""

    request: _Id


class DeclineRecognition(Request[Ok]):
    """Decline requests, as the operator."""

    requests: Annotated[list[_Id], Meta(max_length=100)]
