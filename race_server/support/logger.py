"""Tells the operator what happened: a fixed message with named fields.

These messages have the level `info`:

- `match created`, `match finished`: each node that held a match logs its finish.
- `match deleted`, `party deleted`, `party's chat deleted`, `tournament deleted`: it was older than
  `--retention-days`.
- `log archived`: a match or a party has moved to the archive.
- `player reported`: `skippy admin reports` shows the evidence.
- `logs scrubbed`: a node has finished a rename, a void or an erasure.
- `data upgraded`, `indexes rebuilt`: a node has finished making the boards and histories anew.
- `worker ready`, `draining`: a process starts or stops serving.
- `somebody asks to be recognised: answer in the game on this computer`, `player recognised`: a
  friend wants their player back at a tunnel's new address, or has got it.

These warnings are about the store. Where there is a `reason`, it has the cause or the fix.

- `the store failed`, `the archive failed`: each is logged at most every five seconds.
- `the store slows the server down`: Redis forbids some of its channels.
- `the store's settings could not be checked`, `the last party could not be looked up`,
  `the tournaments could not be looked up`: the store
  failed just as the node started. The node carries on.
- `the store has lost its data: restore it from a backup`: it came back empty.
- `Redis has lost acknowledged moves`: it came back with older data. Races go on from what is left.
- `Redis has evicted keys, so races and results are lost`: `skippy rebuild` remakes the indexes, but
  only a backup brings back a match.
- `damaged tables were emptied`: the SQLite file's indexes had a damaged page, and are being
  rebuilt. Waiting webhooks and link codes are lost. Check the disk.
- `a log can't be read`, `a log can't be archived`: only that match, party or tournament is
  affected. It may be damaged, or from a newer version.
- `the ledger lost its tail: run skippy rebuild to count those matches`: the log of results lost
  entries in a crash or a failover of the store.
- `the ledger has an entry from a newer version: upgrade this node`,
  `the ledger has a damaged entry: restore it from a backup`: races go on, but boards and profiles
  stand still until then.
- `an erased name is still on the store's disk`, `a log can't be read, and was not scrubbed`,
  `another store's file may hold an erased name`: an erasure could not reach what the line names.

These warnings are about the rest of the server:

- `the system clock differs from the races' time`: races keep true times meanwhile.
- `a webhook failed`, `a webhook was given up`, `a webhook's queue is full`: a receiver is not
  taking its events.
- `a webhook's address is gone: change it`: it answered 410, and is sent nothing more.
- `a slow reader was dropped`: a connection passed the limit `buffered_bytes`.
- `the tunnel is not connected`, `the tunnel ended, and is started again`: `said` has the program's
  last words. The server keeps trying, and the address may change.
- `a worker died`, `a worker can't start`: another is started.
"""

import logging

NAME = "skippy"

_logger = logging.getLogger(NAME)
# A server inside the terminal client must not print over the board.
_logger.addHandler(logging.NullHandler())


def info(message: str, **fields: object) -> None:
    _logger.info(message, extra={"fields": fields})


def warning(message: str, **fields: object) -> None:
    _logger.warning(message, extra={"fields": fields})


def bug(message: str, error: BaseException, **fields: object) -> None:
    _logger.error(message, exc_info=error, extra={"fields": fields})
