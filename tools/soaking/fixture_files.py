"""Fixture files for the monkey test: a very short level, some awkward files, and files to drag and drop."""

import os
from pathlib import Path

from racer.career.championship import Championships, Season, cups
from racer.career.rally import Rallies, Rally
from racer.career.records import Record, Records
from racer.catalog.catalog import defaults
from racer.catalog.fingerprint import HANDLING_VERSION
from racer.files.folders import home_folder

SPRINT = "a_sprint"
ACCENTED = os.fsdecode("côte_東".encode())
"""A non-ASCII file name, decoded as this system would. Under an ASCII locale it is not valid text."""
_SPRINT = """format = 1
# The editor asks before it saves over a comment.
name = "Sprint à côté"
[route]
closed = false
surface = "tarmac"
points = [[0, 0], [40, 0]]
"""
_CRAFT = 'format = 1\nparts.chassis = "hover_cross"'
_DROPS = {
    f"{ACCENTED}.csv": "0,0\n200,0\n200,200\n0,200\n0,0",
    "dot.csv": "1,1\n1,1",
    "empty.gpx": "",
    "notes.txt": "hello",
    "two.geojson": """{"type": "MultiLineString", "coordinates": [
        [[7, 45], [7.002, 45], [7.003, 45.002]], [[8, 46], [8, 46.003], [8.002, 46.004]]]}""",
}


def write_fixtures() -> None:
    """Write the fixture files to the user's folder and the working directory, replacing any edits."""
    own = {
        f"levels/{SPRINT}.toml": _SPRINT,
        f"levels/{ACCENTED}.toml": _SPRINT.replace("name =", "description ="),
        f"setups/{ACCENTED}.toml": "format = 1\nbody.mass_kg = 1000",
        f"cars/{ACCENTED}.toml": _CRAFT,
        **{f"{folder}/broken_{ACCENTED}.toml": "format = 1\n[" for folder in ("levels", "cars")},
    }
    for name, text in own.items():
        path = home_folder() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    for name, text in _DROPS.items():
        Path(name).write_text(text, encoding="utf-8")


def enter_cup(championships: Championships) -> None:
    """Replace any season of the first cup with a new one that consists of one short race."""
    cup = next(iter(cups()))
    season = Season(car=defaults().car, seed=1, opponents=1, levels=[SPRINT])
    championships.keep(cup, season, given_up=championships.season(cup))


def enter_rally(rallies: Rallies) -> None:
    """Replace any progress in each rally with a new rally of two short stages, each after a service."""
    for name, cup in cups().items():
        if cup.legs:
            rally = Rally(car=defaults().car, seed=1, opponents=1, legs=[[SPRINT], [SPRINT]])
            rallies.keep(name, rally, given_up=rallies.rally(name))


def keep_outdated_records(records: Records) -> None:
    """Store more than a page of records with no ghost. Some name a level or a car that does not exist."""
    for level in (SPRINT, f"broken_{ACCENTED}", "gone"):
        for car in (defaults().car, ACCENTED, "gone"):
            for handling in (1, HANDLING_VERSION):
                records.keep(
                    Record(
                        level=level,
                        layout="edited",
                        car=car,
                        spec="edited",
                        handling=handling,
                        time=99.0,
                        par=90.0,
                    )
                )


def drop_paths() -> list[str]:
    """Return paths to drop on the window: good files, bad files, a folder, and files that do not exist."""
    return [str(Path(name).absolute()) for name in (*_DROPS, ".", "gone.gpx", "Straße 東京.gpx")]
