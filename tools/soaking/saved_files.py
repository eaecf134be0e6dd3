"""Every kind of thing that the game stores, each saved with a version in it that can be read back.

Run as a program, it saves them all over and over, and prints each kind and version once that is saved.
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
"""A record's time is this less its version, so that each beats the last."""
_ROAD = {"route": {"closed": False, "points": [[0, 0], [40, 0]]}}


class SavedFileKind(NamedTuple):
    """One kind of saved file. `read` gives the version of each, and raises if one does not open."""

    save: Callable[[int], object]
    read: Callable[[], list[int]]


def _object(problem: str) -> NoReturn:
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
    return Store(home_folder() / "settings.toml", Settings, _object)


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
    Records(_object).keep(record, replace(_replay(), seed=version))


def _read_records() -> list[int]:
    records, versions = Records(_object), []
    for record in records.on(_level()):
        versions.append(version := round(SLOWEST_S - record.time))
        ghost = records.ghost(record)
        if ghost is None or ghost.seed != version:
            _object(f"record {version} has {f'the ghost of record {ghost.seed}' if ghost else 'no ghost'}")
    return versions


def _save_season(version: int) -> None:
    Championships(_object).keep("cup", Season(car="car", seed=version, opponents=1, levels=["level"]))


def _read_setups() -> list[int]:
    found, errors = saved_setups()
    return _object(str(errors[0])) if errors else [setup.body["version"] for setup in found.values()]


def _save_draft(version: int) -> None:
    recovery = Autosave(_object)
    recovery.file = recovery.file.with_stem("draft")
    recovery.write({"name": str(version), **_ROAD}, SourceFile(_own("levels", ".toml")))


def _own(folder: str, suffix: str) -> Path:
    return home_folder() / folder / f"own{suffix}"


SAVED_FILE_KINDS = {
    "settings": SavedFileKind(
        lambda version: _settings().change(lambda saved: saved.changed(last={"level": str(version)})),
        lambda: [int(_settings().value.last.level or 0)],
    ),
    "record": SavedFileKind(_save_record, _read_records),
    "championship": SavedFileKind(
        _save_season, lambda: [season.seed] if (season := Championships(_object).season("cup")) else []
    ),
    "setup": SavedFileKind(
        lambda version: save_setup("Zoë", "car", {"body": {"version": version}}), _read_setups
    ),
    "replay": SavedFileKind(
        lambda version: save_replay(replace(_replay(), seed=version), _own("replays", SUFFIX)),
        lambda: [read_replay(path).seed for path in listed_files(home_folder() / "replays", SUFFIX)],
    ),
    "level": SavedFileKind(
        lambda version: save_level(_own("levels", ".toml"), {"name": str(version), **_ROAD}),
        lambda: [int(Level.read(path).name) for path in toml_files(home_folder() / "levels")],
    ),
    "draft": SavedFileKind(
        _save_draft, lambda: [int(draft.data["name"]) for draft in find_recovered_drafts(_object)]
    ),
}

if __name__ == "__main__":
    _replay()
    print("ready 0", flush=True)
    for version in count(int(sys.argv[1])):
        for kind, file_kind in SAVED_FILE_KINDS.items():
            file_kind.save(version)
            print(kind, version, flush=True)
