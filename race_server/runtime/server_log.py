"""The log `server`: the format of all that is stored, and the secret that every node shares.

A store holds these logs, and each entry is MessagePack:

- `match:CODE`, `party:CODE` and `tournament:CODE` hold events. A tournament's party has its code.
- `server` holds `[format, secret]`, and once more for each upgrade of the format. The last counts.
  Codes and daily deals are derived from the secret.
- `ledger` holds arrays that start with a kind: `0` a result, `1` a rename, `2` a linked device, `3`
  an unlinked one, `4` a recovery key's digest, `5` a late par, `6` a moderation order, `7` the end
  of an order's scrub, and `8` a result as release 2.0.0 wrote it. The fields are in
  `race_server/club/entries.py`.
- `report:PLAYER` holds the reports about a player, as in `race_server/reports/report_log.py`.
- `alias:CODE` holds the code of the party that plays this series, for each series after its first.
- `daily:DATE` holds that day's seed, as text.
- `series:CODE` is only in data of format 1. It holds `[key, host, rounds, settings, bots]`, then
  the code of each round's match, and perhaps a nil. A party with the same code has taken over.

The format is 3. A server that starts on older data appends that number and rewrites nothing. It
then rebuilds the club's indexes and gives each `series:CODE` a party. A row in the index `upgrades`
stays until that is done, so after a crash the work begins again within ten minutes.

Every index can be made anew from the logs. `unsettled`, `unsettled-parties` and
`unsettled-tournaments` hold leases. A score below 10^15 is the time at which the lease lapses, and
any other is 10^15 plus the number of the node that holds it. The value names the last node to claim
it, or is nil. `claims`, `scrubbing` and `upgrades` have a row for each job, with the time at which
it is free. `restores` has the SHA-256 of each restored backup, with the score 2 once that restore
has finished. Format 2's `ledger-keys` and `ledger-queue` are never read, and a scrub deletes them.
"""

import hmac
import secrets
from dataclasses import dataclass, field

import msgpack
import msgspec

from race_server.store import Row, Store, StoreError
from race_server.store.base import PENDING_JOBS, StoreFull
from race_server.store.raw_logs import read_whole, try_append
from race_server.support import logger

SERVER_LOG = "server"
DATA_FORMAT = 3
# A row of `PENDING_JOBS`, from before older data is marked until a node has upgraded it.
UPGRADE = "upgrade"


@dataclass
class Secret:
    value: bytes = field(repr=False)

    def derive(self, *parts: str | int) -> bytes:
        """32 bytes that every node agrees on, and that no player can work out."""
        return hmac.digest(self.value, msgpack.packb(parts), "sha256")


def read_secret(entry: bytes) -> Secret:
    """Reads the log's last entry. Raises `StoreError` if the data is in a newer format."""
    try:
        data_format, *rest = msgpack.unpackb(entry)
        if data_format > DATA_FORMAT:
            raise StoreError(
                f"the data is in format {data_format}, and this version reads only up to "
                f"{DATA_FORMAT}: upgrade Skippy Race"
            )
        return Secret(*msgspec.convert(rest, tuple[bytes]))
    except (ValueError, TypeError, msgspec.ValidationError):
        raise StoreError(f"the log {SERVER_LOG} is damaged: restore it from a backup") from None


async def find_secret(store: Store) -> Secret | None:
    page = await store.read(SERVER_LOG)
    return read_secret(page.entries[-1]) if page and page.entries else None


async def load_secret(store: Store, proposed: Secret | None = None) -> Secret:
    """Gives the store's secret. An empty store gets the first that any node proposes or makes.

    Older data is marked as being in today's format, so that older servers refuse to start on it.
    """
    proposed = proposed or Secret(secrets.token_bytes(32))
    while True:
        entries, head, _ = await read_whole(store, SERVER_LOG)
        secret = read_secret(entries[-1]) if entries else proposed
        entry = msgpack.packb((DATA_FORMAT, secret.value))
        try:
            if entry in entries:
                return secret
            if entries:
                await store.put(PENDING_JOBS, [Row(UPGRADE, 0)])
            if await try_append(store, SERVER_LOG, head, [entry]):
                return secret
        except StoreFull:
            if not entries:
                raise
            return secret  # the node must start, to free memory


async def keep_secret_shared(store: Store, ours: Secret) -> None:
    """If the store has lost its data, puts `ours` back, or adopts the secret that is there now."""
    lost = await find_secret(store) != ours
    # Also marks the format, where a full store kept the node from doing so at its start.
    ours.value = (await load_secret(store, ours)).value
    if lost:
        logger.warning("the store has lost its data: restore it from a backup")
