"""Reads each kind of file in the user's folder, and returns its content as plain data."""

import csv
from collections.abc import Callable
from dataclasses import asdict
from math import fsum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from racer.api import Frame
from racer.career.challenge_progress import ChallengeProgress
from racer.career.championship import Championships, cups
from racer.career.rally import Rallies
from racer.career.records import Record, Records
from racer.career.score_records import ScoreRecords
from racer.catalog.catalog import Catalog
from racer.catalog.param_validation import plain
from racer.catalog.plugins.install_receipt import is_as_installed
from racer.catalog.resolve_car import resolve_car
from racer.catalog.saved_setups import saved_setups
from racer.challenges.challenge import all_challenges
from racer.files.toml_document import TomlDocument
from racer.files.user_store import Store
from racer.game.editor.saving.autosave import find_recovered_drafts
from racer.game.preferences.settings import Settings
from racer.replay.replay import INPUTS, Replay
from racer.replay.replay_file import read_replay
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec
from tools.releases.commands import run_json
from tools.releases.comparison import Json
from tools.releases.folder import as_json


def refuse(problem: str) -> NoReturn:
    """Raise `RuntimeError` for a problem that the game would only warn about."""
    raise RuntimeError(problem)


def settings_store(home: Path) -> Store[Settings]:
    """Return the store of the settings in the user's folder `home`, opened as the game opens it."""
    return Store(home / "settings.toml", Settings, refuse)


def _settings(home: Path) -> Json:
    settings = settings_store(home).value
    rebound = {name: settings.bindings.table[name][:2] for name in settings.keys}
    rebound_pad = {name: settings.bindings.table[name][-1] for name in settings.pad}
    return {"values": settings.model_dump(), "keys": rebound, "pad": rebound_pad}


def _as_stored(record: Record) -> Json:
    """Return a record's fields, with the handling version and the class marked on `spec` as in format 1."""
    prefix = f"h{record.handling}-" if record.handling > 1 else ""
    suffix = "-open" if record.car_class == "open" else ""
    return record.model_dump() | {"spec": prefix + record.spec + suffix}


def _records(home: Path) -> Json:
    records = Records(refuse)
    found = {}
    for record in records.stored:
        ghost = records.ghost(record)
        found[f"{record.level} {record.car}"] = {
            "record": _as_stored(record),
            "ghost": _replay(ghost) if ghost else None,
        }
    return found


def _championships(home: Path) -> Json:
    championships = Championships(refuse)
    return {
        cup: {
            "season": season.model_dump(),
            "over": season.over,
            "places": {row.name: row.places for row in season.standings()},
            "best": championships.best(cup),
        }
        for cup in cups()
        if (season := championships.season(cup))
    }


def _scores(home: Path) -> Json:
    return {f"{each.key.mode} {each.key.level}": each.model_dump() for each in ScoreRecords(refuse).stored}


def _rallies(home: Path) -> Json:
    rallies = Rallies(refuse)
    return {
        cup: {"rally": rally.model_dump(), "totals": {row.name: row.total for row in rally.standings()}}
        for cup in cups()
        if (rally := rallies.rally(cup))
    }


def _challenges(home: Path) -> Json:
    catalog = Catalog()
    progress = ChallengeProgress(refuse, catalog.found)
    challenges, _ = all_challenges(catalog)
    return {
        each.id: {"medal": progress.medal(each), "setup": progress.setup(each)}
        for each in challenges
        if progress.medal(each)
    }


def _challenge_files(home: Path) -> Json:
    challenges, errors = all_challenges(Catalog())
    for error in errors:
        refuse(str(error))
    found = {}
    for challenge in challenges:
        if home.resolve() in challenge.path.parents:
            challenge.validate()
            found[challenge.id] = challenge.file.model_dump()
    return found


def _receipts(home: Path) -> Json:
    """Return whether each of the user's plugins still matches its installation receipt."""
    return {folder.name: is_as_installed(folder) for folder in sorted((home / "plugins").iterdir())}


def _spec(spec: CarSpec) -> Json:
    parts = {
        position: {"part": part.spec.id, "params": {name: plain(v) for name, v in part.values.items()}}
        for position, part in spec.parts.items()
    }
    tables = {name: getattr(spec, name).model_dump() for name in ("body", "tyres", "look")}
    return {"name": spec.name, "description": spec.description, **tables, "parts": parts}


def _own_ids(home: Path, kind: str) -> list[str]:
    return [file.stem for file in sorted((home / kind).glob("*.toml"))]


def _cars(home: Path) -> Json:
    catalog = Catalog()
    return {car: _spec(resolve_car(catalog, car, "gravel")) for car in _own_ids(home, "cars")}


def _setups(home: Path) -> Json:
    """Describe each saved setup, and the car's values that it sets. The rest of the car may be retuned."""
    catalog = Catalog()
    found = {}
    setups, errors = saved_setups()
    for error in errors:
        refuse(str(error))
    for file, setup in setups.items():
        car = _spec(resolve_car(catalog, str(setup.car), "gravel", [TomlDocument.read(file)]))
        applied = {
            table: {key: car[table][key] for key in getattr(setup, table)}
            for table in ("body", "tyres", "parts")
        }
        found[file.stem] = {"file": setup.model_dump(), "applied": applied}
    return found


def _level(level: Level) -> Json:
    return {
        "id": level.id,
        "name": level.name,
        "file": level.written.model_dump(exclude_unset=True),
        "laps": level.file.laps,
        "surface": level.main_surface,
        "length_m": round(level.route.length, 1) if level.route else None,
    }


def _levels(home: Path) -> Json:
    catalog = Catalog()
    return {level: _level(catalog.level(level)) for level in _own_ids(home, "levels")}


def _drafts(home: Path) -> Json:
    return {
        draft.file.stem: {
            "level": draft.data,
            "source": str(draft.source_file.path) if draft.source_file.path else None,
            "digest": draft.source_file.digest,
            "protected": draft.source_file.protected,
        }
        for draft in find_recovered_drafts(refuse)
    }


def _totals(rows: list[Json]) -> Json:
    """Return the sum of each column, as a checksum that reveals a wrong, lost or misplaced number."""
    return {name: fsum(row.get(name, 0.0) for row in rows) for name in rows[-1]}


def _frames(frames: list[Frame]) -> Json:
    last = frames[-1]
    return {
        "totals": _totals([dict(frame) for frame in frames]),
        "labels": {name: sorted({frame.labels.get(name, "") for frame in frames}) for name in last.labels},
        "parts": {position: spec.id for position, spec in last.parts.items()},
        "car": asdict(last.car),
        "rays": [asdict(ray) for ray in last.rays],
        "forces": last.forces,
    }


def _replay(replay: Replay) -> Json:
    samples = range(len(replay.poses))
    poses = [[pose._asdict() for pose in replay.sample(index)] for index in samples]
    return {
        "level": _level(replay.level),
        "rules": asdict(replay.rules),
        "seed": replay.seed,
        "span": [replay.begins, replay.ends],
        "entrants": [entrant.model_dump() for entrant in replay.entrants],
        "events": [asdict(event) for event in replay.events],
        "results": [result.model_dump() for result in replay.results],
        "pose_totals": [_totals(list(car)) for car in zip(*poses, strict=True)],
        "last_poses": [[pose["x"], pose["y"], pose["heading"]] for pose in poses[-1]],
        "loose": {"kinds": replay.loose_kinds, "total": fsum(replay.loose_moves.ravel().tolist())},
        "input_totals": {
            car: _totals([dict(zip(INPUTS, row, strict=True)) for row in rows.tolist()])
            for car, rows in replay.inputs.items()
        },
        "frames": {car: _frames([log.frame(i) for i in samples]) for car, log in replay.channel_logs.items()},
    }


def _printed_replay(file: Path) -> Json:
    with TemporaryDirectory() as name:
        table = Path(name) / "telemetry.csv"
        printed: Json = run_json("replay", file, "--headless", "--telemetry", table)
        rows = list(csv.DictReader(table.read_text(encoding="utf-8").splitlines()))
    return printed | {"telemetry_rows": len(rows), "last_x": float(rows[-1]["x"])}


def _replays(home: Path) -> Json:
    files = sorted((home / "replays").iterdir())
    return {file.stem: _replay(read_replay(file)) | {"printed": _printed_replay(file)} for file in files}


def _plugins(home: Path) -> Json:
    parts = (
        spec for spec in Catalog().parts.values() if spec.source and home.resolve() in spec.source.parents
    )
    return {
        spec.id: {key: value for key, value in run_json("show", spec.id).items() if key != "source"}
        for spec in parts
    }


READERS: dict[str, Callable[[Path], Json]] = {
    "settings": _settings,
    "records": _records,
    "championships": _championships,
    "scores": _scores,
    "rallies": _rallies,
    "challenges": _challenges,
    "challenge_files": _challenge_files,
    "receipts": _receipts,
    "cars": _cars,
    "setups": _setups,
    "levels": _levels,
    "drafts": _drafts,
    "replays": _replays,
    "plugins": _plugins,
}


def read_stored(kind: str, home: Path) -> Json:
    """Return the content of one kind of stored file. `RACER_HOME` must be set to `home`.

    Raises `RuntimeError` if the game would warn about a file.
    """
    data: Json = as_json(READERS[kind](home))
    return data
