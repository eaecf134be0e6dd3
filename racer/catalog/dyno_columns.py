"""Finds the revs and the torque in a dyno sheet, and the unit that the torque is in."""

import re
from statistics import median

from racer.files.csv_table import CsvTable
from racer.files.errors import InputError, quote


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


def torque_points(table: CsvTable, is_lut: bool) -> list[tuple[float, float]]:
    """Each row as rpm and Nm. An Assetto Corsa `.lut` holds Nm, though it is called power."""
    captions, columns = table.captions, range(len(table.captions))
    torques = [c for c in columns if _TORQUE.search(captions[c]) or _units_in(captions[c])]
    revs = [c for c in columns if c not in torques and _REVS.search(captions[c])]
    for name in table.notes:
        # Another column would otherwise be taken in its place.
        if (not revs and _REVS.search(name)) or (not torques and (_TORQUE.search(name) or _units_in(name))):
            raise InputError(f"{quote(name)} {NO_PLAIN_NUMBERS}")
    if len(columns) == 2 and len(torques) < 2 and len(revs) < 2:
        other = captions[1 - torques[0]] if torques and not revs else ""
        if _POWER_UNIT.search(other) or _POWER.search(other):
            raise InputError(f"{quote(other)} is power, and the curve needs rpm")
        revs = [1 if revs == [1] or torques == [0] else 0]
        caption = captions[1 - revs[0]]
        if not torques and (_POWER_UNIT.search(caption) or (_POWER.search(caption) and not is_lut)):
            raise InputError(f"{quote(caption)} is power, and the curve needs torque")
        torques = [1 - revs[0]]
    for name, found in (("rpm", revs), ("torque", torques)):
        if not found:
            raise InputError(f"there are {len(columns)} columns, so a header must say which is {name}")
        if len(found) > 1:
            names = " and ".join(quote(captions[c]) for c in found[:2])
            raise InputError(f"{names} could both be the {name}; keep one")
    rpms = [row[revs[0]] for row in table.rows]
    slow = {rpm for rpm in rpms if 0 < rpm < _TOO_FEW_RPM}
    if len(slow) > 1:
        raise InputError(
            f"{max(slow):g} rpm is too few; write revs in full, such as 6500, with no thousands mark"
        )
    scale = _nm_in_unit(table, revs[0], torques[0])
    return [(rpm, scale * row[torques[0]]) for rpm, row in zip(rpms, table.rows, strict=True)]


def _units_in(text: str) -> list[float]:
    return [nm for nm, unit in _UNITS.items() if unit.search(text)]


def _nm_in_unit(table: CsvTable, revs: int, torque: int) -> float:
    """The size of the torque's unit in Nm. With no unit it is Nm, unless the file hints otherwise."""
    caption = table.captions[torque]
    units = _units_in(caption)
    if len(units) == 1:
        return units[0]
    if units or _OTHER_UNIT.search(caption):
        raise InputError(f"the unit of {quote(caption)} is not clear; {_NAME_THE_UNIT}")
    for nm, unit in _UNITS.items():
        if nm != 1 and (named := unit.search(table.title)):
            raise InputError(
                f"the title mentions {quote(named[0])}, but the torque has no unit; {_NAME_THE_UNIT}"
            )
    for power, name in enumerate(table.captions):
        ratios = [row[torque] * row[revs] / row[power] for row in table.rows if row[power] > 0]
        for ratio, unit_name in (
            _OTHER_RATIOS.items() if _POWER.search(name) or _POWER_UNIT.search(name) else ()
        ):
            if ratios and abs(median(ratios) / ratio - 1) < _RATIO_SLACK:
                raise InputError(
                    f"the torque has no unit, and {quote(name)} suggests {unit_name}; {_NAME_THE_UNIT}"
                )
    return 1.0
