"""Games played alone, a file each, so that starting one never costs another.

A game's steps only ever grow, since an undo is a step too. So of two windows' copies, either one
continues the other and is the one to keep, or they have parted and both are kept.
"""

import itertools
import json
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec

from clients.cli.profile.identity import data_folder
from clients.cli.screens.offline.game import Practice, SoloGame
from engine.game import CARDS_IN_GAME, Card, commitment, deal
from engine.game.dealing import RULES_VERSION
from engine.race import Run, Step
from race_server.support import private_files

VERSION = 1
_FINISHED_KEPT = 200
# Finished games are in a folder of their own, so that resuming reads none of them.
_FINISHED = "finished"


class _Versions(msgspec.Struct):
    version: int
    rules: int


class _Saved(_Versions, omit_defaults=True):
    seed: str
    elapsed: int
    hints: int
    held: list[Card]
    steps: list[Step]
    goal: Annotated[int, msgspec.Meta(ge=2, le=CARDS_IN_GAME)] = CARDS_IN_GAME
    practice: Practice | None = None
    stopped: bool = False


class _Newer(Exception):
    pass


class SavedGames:
    """`problems` has a line for each file that could not be used. No such file is written over."""

    def __init__(self) -> None:
        self.folder = data_folder() / "games"
        self.problems: list[str] = []
        # The file's name for each game's id.
        self._names: dict[str, str] = {}

    def resume(self, seed: str | None = None) -> SoloGame | None:
        """The unfinished game played last, on this deal if one is named. Practice is left out."""
        games = self._read_all(self.folder.glob(f"{_prefix(seed) if seed else ''}*.json"))
        return next((game for game in games if not (game.over or game.practice)), None)

    def all(self) -> list[SoloGame]:
        """Every game, the last played first."""
        return list(self._read_all(self.folder.rglob("*.json")))

    def save(self, game: SoloGame) -> bool:
        """Replace the game's file in one step. False if there is nothing to resume.

        It writes nothing if another window has taken the game further, and a new file if that
        window has taken it another way.
        """
        if not game.begun:
            return False
        run, steps = game.run, game.run.steps()
        name = self._names.get(game.id) or _new_name(game)
        stored = _steps_in(self.folder / _FINISHED / name)
        ended_elsewhere = stored != []
        if not ended_elsewhere:
            stored = _steps_in(self.folder / name)
        if stored is not None and stored[: len(steps)] == steps:
            if ended_elsewhere or stored != steps:
                return not (ended_elsewhere or game.over)
        elif ended_elsewhere or stored is None or steps[: len(stored)] != stored:
            name = _new_name(game)
        self._names[game.id] = name
        facts = run.deal.seed, game.elapsed, game.hints, sorted(game.held), steps
        saved = _Saved(VERSION, RULES_VERSION, *facts, game.goal, game.practice, game.stopped)
        _write(self.folder / name, msgspec.json.encode(saved))
        if game.over:
            self._file_as_finished(name)
        return not game.over

    def delete(self, game: SoloGame) -> None:
        for folder in (self.folder, self.folder / _FINISHED):
            (folder / self._names[game.id]).unlink(missing_ok=True)

    def _file_as_finished(self, name: str) -> None:
        folder = self.folder / _FINISHED
        private_files.make_folder(folder)
        (self.folder / name).replace(folder / name)
        for path in _latest_first(folder.glob("*.json"))[_FINISHED_KEPT:]:
            path.unlink(missing_ok=True)

    def _read_all(self, paths: Iterator[Path]) -> Iterator[SoloGame]:
        for path in _latest_first(paths):
            try:
                game = _read(path)
            except _Newer:
                self._leave(path, "was saved by a newer Skippy Race: upgrade to resume it")
            except OSError as error:
                self._leave(path, f"can't be read ({error.strerror})")
            except (ValueError, RecursionError) as error:
                self._set_aside(path, str(error))
            else:
                self._names[game.id] = path.name
                yield game

    def _leave(self, path: Path, why: str) -> None:
        self.problems.append(f"{path}\n{why}.\nIt is kept as it is.")

    def _set_aside(self, path: Path, why: str) -> None:
        names = (path.with_suffix(f".damaged-{number}") for number in itertools.count(1))
        aside = next(name for name in names if not name.exists())
        try:
            path.rename(aside)
        except OSError:
            self._leave(path, f"is damaged ({why})")
        else:
            self.problems.append(f"A saved game is damaged ({why}).\nIt is kept as\n{aside}")


def _prefix(seed: str) -> str:
    return commitment(seed)[:12]


def _new_name(game: SoloGame) -> str:
    return f"{_prefix(game.run.deal.seed)}-{secrets.token_hex(4)}.json"


def _latest_first(paths: Iterator[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: path.lstat().st_mtime_ns, reverse=True)


def _steps_in(path: Path) -> list[Step] | None:
    """No steps if there is no such file, and None if it can't be understood."""
    try:
        return _parsed(path).steps
    except FileNotFoundError:
        return []
    except (_Newer, ValueError, RecursionError):
        return None


def _parsed(path: Path) -> _Saved:
    fields = json.loads(path.read_bytes())
    versions = msgspec.convert(fields, _Versions)
    if versions.version > VERSION or versions.rules > RULES_VERSION:
        raise _Newer
    return msgspec.convert(fields, _Saved)


def _read(path: Path) -> SoloGame:
    saved = _parsed(path)
    run = Run.from_steps(deal(saved.seed), saved.steps)
    game = SoloGame(run, saved.elapsed, goal=saved.goal, practice=saved.practice)
    game.stopped, game.played_at = saved.stopped, path.stat().st_mtime
    game.hints, game.held = saved.hints, frozenset(saved.held)
    return game


def _write(path: Path, data: bytes) -> None:
    private_files.make_folder(path.parent)
    private_files.write_whole(path, data)
