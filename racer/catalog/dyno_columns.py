"""Finds the revs and the torque in a dyno sheet, and the unit that the torque is in."""

import re
from contextlib import suppress
from math import isnan
from statistics import median

from racer.catalog.dyno_log import one_pull
from racer.files.csv_table import CsvTable, parse_number
from racer.files.errors import InputError, quote
from racer.files.input_warnings import warn_once


def _word_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])", re.IGNORECASE)


_UNITS = {
    1.0: _word_pattern(r"n[\W_]?m|newton[\W_]?met(er|re)s?"),
    1.3558179: _word_pattern(
        r"(lb[fs]?|pounds?)[\W_]{0,3}(ft|foot|feet)|(ft|foot)[\W_]{0,3}(lb[fs]?|pounds?)"
    ),
    9.80665: _word_pattern(r"k(gf?|p)[\W_]?m|m[\W_]?k[gp]"),
    10.0: _word_pattern(r"dan[\W_]?m"),
}
"""The pattern for each torque unit, keyed by its size in Nm."""
_OTHER_UNIT = re.compile(
    r"[(\[%]|" + _word_pattern(r"lb[fs]?|oz|kgf?|kn\W?m|n\W?[cm]m").pattern, re.IGNORECASE
)
_ANY_UNIT = re.compile("|".join(unit.pattern for unit in _UNITS.values()), re.IGNORECASE)
_CHANNEL_SOURCE = re.compile(r"^\([^)]*\)\s*(?=.*torq)", re.IGNORECASE)
"""A logger may put the device before each name, as in `(Rig) Torque`."""
_THOUSANDS = re.compile(r"[x×*/]\s*1[,.]?000(?!\d)|1000\s*(rpm|/)", re.IGNORECASE)
_TIME = _word_pattern(r"time(stamp)?|zeit|temps|sec(ond)?s?")
_REVS = _word_pattern(r"rpm|revs?|(engine)?[\W_]?rpm|engine[\W_]?speed|[1ur]/min|tr/min|drehzahl")
_TORQUE = re.compile(r"torq|drehmoment|couple|coppia|" + _word_pattern(r"w?tq|trq").pattern, re.IGNORECASE)
_POWER_UNIT = _word_pattern(r"[bw]?hp|horse\W?power|kw|ps|cv")
_POWER = _word_pattern(r"power|leistung|puissance")
_OTHER_RATIOS = {5252.0: "lb-ft", 721.0: "kgf m", 974.0: "kgf m"}
"""Torque times rpm over power, where the power is in hp, in hp or PS, and in kW. Nm give 7,020 to 9,550."""
_RATIO_SLACK = 0.05
_TOO_FEW_RPM = 25.0
NO_PLAIN_NUMBERS = "holds no plain numbers; write them as 1250.5, with no unit or thousands mark"
_NAME_THE_UNIT = "name it in the header, as in 'torque (Nm)', 'torque (lb-ft)' or 'torque (kgf m)'"


def is_dyno_column(name: str) -> bool:
    """Whether a column's name is one for revs or for torque."""
    return bool(_REVS.search(name) or _TORQUE.search(name) or _units_in(name))


def torque_rows(table: CsvTable, numeric: list[int]) -> list[tuple[int, list[float]]]:
    """Each row's line, with its rpm and Nm. Rows that lack either are left out."""
    revs, torque = _revs_and_torque(table, numeric)
    rows = [(line, row) for line, row in table.numbers([revs, torque], True) if not isnan(sum(row))]
    if not rows:
        raise InputError("no row has both the rpm and the torque")
    rpms = [rpm for _, (rpm, _) in rows]
    slow = {rpm for rpm in rpms if 0 < rpm < _TOO_FEW_RPM} if max(rpms) < 1000 else set()
    per_rev = 1000 if slow and max(rpms) < _TOO_FEW_RPM else 1
    problems = []
    if len(slow) > 1 and not (per_rev > 1 and _THOUSANDS.search(table.captions[revs])):
        problems.append(
            f"{max(slow):g} rpm is too few; write revs in full, such as 6500, with no thousands mark,"
            " or head their column 'rpm x1000'"
        )
    per_rev = per_rev if len(slow) > 1 else 1
    try:
        scale = _nm_in_unit(table, revs, torque, per_rev)
    except InputError as error:
        problems.append(error.problem)
    if problems:
        raise InputError(". Also, ".join(problems))
    rows = [(line, [per_rev * rpm, scale * nm]) for line, (rpm, nm) in rows]
    is_log = any(_TIME.search(table.captions[column]) for column in numeric if column not in (revs, torque))
    return one_pull(rows, table.path) if is_log else rows


def _revs_and_torque(table: CsvTable, columns: list[int]) -> tuple[int, int]:
    """The columns of revs and of torque. An Assetto Corsa `.lut` holds Nm, though it is called power."""
    captions, is_lut = table.captions, table.path.suffix.lower() == ".lut"
    torques = [c for c in columns if _TORQUE.search(captions[c]) or _units_in(captions[c])]
    revs = [c for c in columns if c not in torques and _REVS.search(captions[c])]
    for name in (name for column, name in enumerate(table.header) if column not in columns):
        # Another column would otherwise be taken in its place.
        if (not revs and _REVS.search(name)) or (not torques and (_TORQUE.search(name) or _units_in(name))):
            raise InputError(f"{quote(name)} {NO_PLAIN_NUMBERS}")
    if len(columns) == 2 and len(torques) < 2 and len(revs) < 2:
        first, second = columns[::-1] if revs == columns[1:] or torques == columns[:1] else columns
        if not revs and _is_power(captions[first]) and torques:
            raise InputError(f"{quote(captions[first])} is power, and the curve needs rpm")
        if not torques and (
            _POWER_UNIT.search(captions[second]) or (_is_power(captions[second]) and not is_lut)
        ):
            raise InputError(f"{quote(captions[second])} is power, and the curve needs torque")
        return first, second
    return _only(table, "rpm", revs, len(columns)), _only(table, "torque", torques, len(columns))


def _only(table: CsvTable, name: str, found: list[int], count: int) -> int:
    """The one column for `name`. Of several, it is the engine's, or the first if they differ only in unit."""
    if not found:
        raise InputError(f"there are {count} columns, so a header must say which is {name}")
    captions = [table.captions[column] for column in found]
    engine = [column for column in found if "engine" in table.captions[column].lower()]
    unitless = {re.sub(r"\W|_", "", _ANY_UNIT.sub("", caption)).lower() for caption in captions}
    if len(found) > 1 and len(engine) != 1 and not (len(unitless) == 1 and len(set(captions)) == len(found)):
        raise InputError(f"{quote(captions[0])} and {quote(captions[1])} could both be the {name}; keep one")
    column = (engine or found)[0]
    if len(found) > 1:
        warn_once((table.path, name), f"{table.path}: {quote(table.captions[column])} is taken as the {name}")
    return column


def _is_power(caption: str) -> bool:
    return bool(_POWER.search(caption) or _POWER_UNIT.search(caption))


def _units_in(text: str) -> list[float]:
    return [nm for nm, unit in _UNITS.items() if unit.search(text)]


def _nm_in_unit(table: CsvTable, revs: int, torque: int, per_rev: float) -> float:
    """The size of the torque's unit in Nm. With no unit it is Nm, unless the file hints otherwise."""
    caption = table.captions[torque]
    units = _units_in(caption)
    if len(units) == 1:
        return units[0]
    if units or _OTHER_UNIT.search(_CHANNEL_SOURCE.sub("", caption)):
        raise InputError(f"the unit of {quote(caption)} is not clear; {_NAME_THE_UNIT}")
    for nm, unit in _UNITS.items():
        if nm != 1 and (named := unit.search(table.title)):
            raise InputError(
                f"the title mentions {quote(named[0])}, but the torque has no unit; {_NAME_THE_UNIT}"
            )
    for power in (column for column, name in enumerate(table.captions) if _is_power(name)):
        name, ratios = table.captions[power], []
        for _, cells in table.rows():
            with suppress(InputError, ZeroDivisionError):
                rpm, made, output = (parse_number(cells[column]) for column in (revs, torque, power))
                ratios.append(per_rev * rpm * made / output)
        for ratio, unit_name in _OTHER_RATIOS.items():
            if ratios and abs(median(ratios) / ratio - 1) < _RATIO_SLACK:
                raise InputError(
                    f"the torque has no unit, and {quote(name)} suggests {unit_name}; {_NAME_THE_UNIT}"
                )
    return 1.0
