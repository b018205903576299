"""Unfinished games, one file a deal, so that starting one never costs another."""

import contextlib
import itertools
import json
import os
import tempfile
from pathlib import Path

import msgspec

from clients.cli.identity import data_folder
from clients.cli.tui.solo.game import SoloGame
from engine.game import Card, commitment, deal
from engine.game.dealing import RULES_VERSION
from engine.race import Run, Step

VERSION = 1


class _Versions(msgspec.Struct):
    version: int
    rules: int


class _Saved(_Versions):
    seed: str
    elapsed: int
    hints: int
    held: list[Card]
    steps: list[Step]


class _Newer(Exception):
    pass


class SavedGames:
    """`problems` has a line for each file that could not be used. No such file is written over."""

    def __init__(self) -> None:
        self.folder = data_folder() / "games"
        self.problems: list[str] = []
        self._untouchable: set[Path] = set()

    def resume(self, seed: str | None = None) -> SoloGame | None:
        """The unfinished game on this deal, or with no seed the one played last."""
        paths = self.folder.glob(self._path(seed).name if seed else "*.json")
        for path in sorted(paths, key=lambda path: path.lstat().st_mtime_ns, reverse=True):
            try:
                return _read(path)
            except _Newer:
                self._leave(path, "was saved by a newer Skippy Race: upgrade to resume it")
            except OSError as error:
                self._leave(path, f"can't be read ({error.strerror})")
            except (ValueError, RecursionError) as error:
                self._set_aside(path, str(error))
        return None

    def save(self, game: SoloGame) -> bool:
        """Replace the game's file in one step. False if there is nothing to resume."""
        run = game.run
        path = self._path(run.deal.seed)
        if run.board.won or not run.n:
            self.forget(run.deal.seed)
            return False
        if path in self._untouchable:
            return False
        facts = run.deal.seed, game.elapsed, game.hints, sorted(game.held), run.steps()
        _write(path, msgspec.json.encode(_Saved(VERSION, RULES_VERSION, *facts)))
        return True

    def forget(self, seed: str) -> None:
        if (path := self._path(seed)) not in self._untouchable:
            with contextlib.suppress(OSError):
                path.unlink()

    def _path(self, seed: str) -> Path:
        return self.folder / f"{commitment(seed)[:12]}.json"

    def _leave(self, path: Path, why: str) -> None:
        self._untouchable.add(path)
        self.problems.append(f"{path}\n{why}.\nIt is kept as it is, and that deal is not saved.")

    def _set_aside(self, path: Path, why: str) -> None:
        names = (path.with_suffix(f".damaged-{number}") for number in itertools.count(1))
        aside = next(name for name in names if not name.exists())
        try:
            path.rename(aside)
        except OSError:
            self._leave(path, f"is damaged ({why})")
        else:
            self.problems.append(f"A saved game is damaged ({why}).\nIt is kept as\n{aside}")


def _read(path: Path) -> SoloGame:
    fields = json.loads(path.read_bytes())
    versions = msgspec.convert(fields, _Versions)
    if versions.version > VERSION or versions.rules > RULES_VERSION:
        raise _Newer
    saved = msgspec.convert(fields, _Saved)
    game = SoloGame(Run.from_steps(deal(saved.seed), saved.steps), saved.elapsed)
    game.hints, game.held = saved.hints, frozenset(saved.held)
    return game


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, suffix=".draft")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
