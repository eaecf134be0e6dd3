"""Support for upgrading lap records, scores and stored searches that were saved in file format 1.

Format 1 keyed each entry by a hash that included the source code of the car's parts, so a key cannot be
converted directly. A key can only be recognised, by computing the same hash for a car that has not changed.
"""

import gzip
import inspect
import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from racer.catalog.fingerprint import car_figures, digest_of, level_fingerprint, part_settings
from racer.catalog.shipped_ids import is_shipped
from racer.files.folders import home_folder, listed_files
from racer.session.regulations import OPEN, STOCK
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec, ConfiguredPart

LAST_HANDLING = 2
"""The last `HANDLING_VERSION` (version of the physics and AI) that saved files in format 1."""
_MARKED_DIGEST = re.compile(r"(?:h([0-9]{1,6})-)?(.*?)(-open)?", re.DOTALL)


@cache
def _shipped_sources() -> dict[str, str]:
    """Return each built-in part's source code, by part id, as of the last release to use file format 1."""
    packed = Path(__file__).with_name("format1_sources.json.gz").read_bytes()
    sources: dict[str, str] = json.loads(gzip.decompress(packed))
    return sources


def _part_identity(part: ConfiguredPart) -> tuple[object, ...]:
    name, values = part_settings(part)
    source = ""
    if is_shipped(part.spec.source):
        source = _shipped_sources().get(name, "")
    else:
        with suppress(OSError, TypeError):
            source = Path(inspect.getfile(part.spec.cls)).read_text(encoding="utf-8", errors="replace")
    return name, values, source


def car_digest(spec: CarSpec) -> str:
    """Return the hash by which files saved in format 1 identify the car `spec`."""
    parts = {position: _part_identity(part) for position, part in spec.parts.items()}
    return digest_of(*car_figures(spec), parts)


def marked_car_digest(spec: CarSpec) -> str:
    """Return the car's hash in the form that scores and searches saved in file format 1 use.

    This is `car_digest` with the version of the physics and AI in front, as in `h2-DIGEST`.
    """
    return f"h{LAST_HANDLING}-{car_digest(spec)}"


def score_version(mode: ConfiguredPart, level: Level, stock: CarSpec) -> str:
    """Return the hash of a mode, level and stock car that file format 1 saved as a score's `version`."""
    return digest_of(_part_identity(mode), level_fingerprint(level), marked_car_digest(stock))


def upgrade_records(data: dict[str, Any]) -> dict[str, Any]:
    """Return the parsed contents of a lap records file, upgraded from file format 1.

    Each record gains `handling`, `car_class` and `ghost` fields. Format 1 did not store these, but derived
    them from the record's `spec` field.
    """
    if not isinstance(data.get("records"), list):
        return data
    ghosts = [path.name for path in listed_files(home_folder() / "ghosts", ".replay")]
    return data | {"records": [_upgraded_record(record, ghosts) for record in data["records"]]}


def _upgraded_record(record: Any, ghosts: list[str]) -> Any:
    try:
        key = [record[name] for name in ("level", "layout", "car", "spec")]
        marks = _MARKED_DIGEST.fullmatch(record["spec"])
        time_digest = digest_of(float(record["time"]))[:6]
        key_digest = digest_of(key)
    except (KeyError, TypeError, ValueError):
        return record  # The schema reports what is wrong with it.
    assert marks
    handling, digest, open_mark = marks.groups()
    with_key = [name for name in ghosts if f"-{key_digest}-" in name]
    with_time = [name for name in with_key if f"-{key_digest}-{time_digest}." in name]
    return record | {
        "spec": digest,
        "handling": int(handling or 1),
        "car_class": OPEN if open_mark else STOCK,
        "ghost": next(iter(with_time + with_key), ""),
    }
