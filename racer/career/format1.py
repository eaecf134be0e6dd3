"""The keys that file format 1 gave to records, scores and stored searches, for upgrading those files.

A format 1 key was a digest that included the text of each part's file, so a key cannot be converted directly.
A key can only be recognised, by computing the same digest for a car that has not changed.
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
"""The last handling version that format 1 was written with."""
_MARKED_DIGEST = re.compile(r"(?:h([0-9]{1,6})-)?(.*?)(-open)?", re.DOTALL)


@cache
def _shipped_sources() -> dict[str, str]:
    """Return the text of each shipped part's file in the last release that wrote format 1, by id."""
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
    """Return the digest that format 1 gave this car."""
    parts = {position: _part_identity(part) for position, part in spec.parts.items()}
    return digest_of(*car_figures(spec), parts)


def marked_car_digest(spec: CarSpec) -> str:
    """Return `car_digest` prefixed with the handling version, as format 1 scores and searches stored it."""
    return f"h{LAST_HANDLING}-{car_digest(spec)}"


def score_version(mode: ConfiguredPart, level: Level, stock: CarSpec) -> str:
    """Return the `version` that format 1 gave a score."""
    return digest_of(_part_identity(mode), level_fingerprint(level), marked_car_digest(stock))


def upgrade_records(data: dict[str, Any]) -> dict[str, Any]:
    """Upgrade the data of a format 1 records file.

    Each record gains `handling`, `car_class` and `ghost` fields, which format 1 derived from its `spec`.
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
