"""Saves each kind of file that the game stores, with a version number in it that can be read back.

Run as a program, this module saves every kind over and over, and prints the kind and version of each save.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple, NoReturn

from racer.career.championship import Championships, Season
from racer.career.records import Record, Records
from racer.catalog.catalog import Catalog, defaults
from racer.catalog.fingerprint import HANDLING_VERSION, level_fingerprint
from racer.catalog.resolve_car import resolve_car
from racer.catalog.saved_setups import save_setup, saved_setups
from racer.files.folders import home_folder, listed_files, toml_files
from racer.files.toml_document import TomlDocument
from racer.files.user_store import Store
from racer.game.editor.saving.autosave import Autosave, find_recovered_drafts
from racer.game.editor.saving.source_file import SourceFile
from racer.game.preferences.settings import Settings
from racer.race.ai.driver import AiDriver
from racer.replay.replay import Replay
from racer.replay.replay_file import SUFFIX, read_replay, save_replay
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.track.level_writer import save_level
from tools.soaking.rounds import Finding

SLOWEST_S = 1e7
"""A record's time in seconds is this number minus its version, so that each record beats the last."""
_ROAD = {"route": {"closed": False, "points": [[0, 0], [40, 0]]}}


class SavedFileKind(NamedTuple):
    """The functions that save and read back one kind of file."""

    save: Callable[[int], object]
    """Saves a file that holds the given version number."""
    read: Callable[[], list[int]]
    """Returns the version number in each such file that the game lists. Raises if one does not open."""


def _fail(problem: str) -> NoReturn:
    raise Finding(problem)


@cache
def _level() -> Level:
    return Level(TomlDocument(_ROAD))


@cache
def _replay() -> Replay:
    spec = resolve_car(Catalog(shipped_only=True), defaults().car, _level().main_surface)
    session = RaceSession.solo(_level(), spec, AiDriver())
    recorder = session.record()
    while session.race.time < 1:
        session.step()
    return recorder.replay()


def _settings() -> Store[Settings]:
    return Store(home_folder() / "settings.toml", Settings, _fail)


def _save_record(version: int) -> None:
    level = _level()
    record = Record(
        level=level.id,
        layout=level_fingerprint(level),
        car="car",
        spec="",
        handling=HANDLING_VERSION,
        time=SLOWEST_S - version,
    )
    Records(_fail).keep(record, replace(_replay(), seed=version))


def _read_records() -> list[int]:
    records = Records(_fail)
    versions = []
    for record in records.on(_level()):
        version = round(SLOWEST_S - record.time)
        versions.append(version)
        ghost = records.ghost(record)
        if ghost is None:
            _fail(f"record {version} has no ghost")
        if ghost.seed != version:
            _fail(f"record {version} has the ghost of record {ghost.seed}")
    return versions


def _save_season(version: int) -> None:
    Championships(_fail).keep("cup", Season(car="car", seed=version, opponents=1, levels=["level"]))


def _read_seasons() -> list[int]:
    season = Championships(_fail).season("cup")
    return [season.seed] if season else []


def _save_setup(version: int) -> None:
    # The game replaces a setup only if it is loaded on the car, and otherwise saves another beside it.
    save_setup("Zoë", "car", {"body": {"version": version}}, loaded=list(saved_setups()[0]))


def _read_setups() -> list[int]:
    found, errors = saved_setups()
    if errors:
        _fail(str(errors[0]))
    return [setup.body["version"] for setup in found.values()]


def _save_draft(version: int) -> None:
    recovery = Autosave(_fail)
    recovery.file = recovery.file.with_stem("draft")
    recovery.write({"name": str(version), **_ROAD}, SourceFile(_own_file("levels", ".toml")))


def _own_file(folder: str, suffix: str) -> Path:
    return home_folder() / folder / f"own{suffix}"


SAVED_FILE_KINDS = {
    "settings": SavedFileKind(
        lambda version: _settings().change(lambda saved: saved.changed(last={"level": str(version)})),
        lambda: [int(_settings().value.last.level or 0)],
    ),
    "record": SavedFileKind(_save_record, _read_records),
    "championship": SavedFileKind(_save_season, _read_seasons),
    "setup": SavedFileKind(_save_setup, _read_setups),
    "replay": SavedFileKind(
        lambda version: save_replay(replace(_replay(), seed=version), _own_file("replays", SUFFIX)),
        lambda: [read_replay(path).seed for path in listed_files(home_folder() / "replays", SUFFIX)],
    ),
    "level": SavedFileKind(
        lambda version: save_level(_own_file("levels", ".toml"), {"name": str(version), **_ROAD}),
        lambda: [int(Level.read(path).name) for path in toml_files(home_folder() / "levels")],
    ),
    "draft": SavedFileKind(
        _save_draft, lambda: [int(draft.data["name"]) for draft in find_recovered_drafts(_fail)]
    ),
}

if __name__ == "__main__":
    _replay()
    print("ready 0", flush=True)
    for version in count(int(sys.argv[1])):
        for kind, file_kind in SAVED_FILE_KINDS.items():
            file_kind.save(version)
            print(kind, version, flush=True)
