"""Finds the rpm and torque columns in a table of dynamometer results, and the torque's unit."""

import re
from contextlib import suppress
from math import isnan, tau
from statistics import median

from racer.catalog.dyno_log import Sample, best_pull
from racer.files.csv_table import CsvTable, parse_number
from racer.files.errors import InputError, quote
from racer.files.input_warnings import warn_once


def _word_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])", re.IGNORECASE)


_LB_FT_NM = 1.3558179
_KGF_M_NM = 9.80665
_UNITS = {
    1.0: _word_pattern(r"n[\W_]?m|newton[\W_]?met(er|re)s?"),
    _LB_FT_NM: _word_pattern(
        r"(lb[fs]?|pounds?)[\W_]{0,3}(ft|foot|feet)|(ft|foot)[\W_]{0,3}(lb[fs]?|pounds?)"
    ),
    _KGF_M_NM: _word_pattern(r"k(gf?|p)[\W_]?m|m[\W_]?k[gp]"),
    10.0: _word_pattern(r"dan[\W_]?m"),
}
"""A regular expression that matches the name of each torque unit, keyed by the unit's size in Nm."""
_OTHER_UNIT = re.compile(
    r"[(\[%]|" + _word_pattern(r"lb[fs]?|oz|kgf?|kn\W?m|n\W?[cm]m").pattern, re.IGNORECASE
)
_ANY_UNIT = re.compile("|".join(unit.pattern for unit in _UNITS.values()), re.IGNORECASE)
_CHANNEL_SOURCE = re.compile(r"^\([^)]*\)\s*(?=.*torq)", re.IGNORECASE)
"""Pattern for the device name that a logger may put before a column's name, as in `(Rig) Torque`."""
_THOUSANDS = re.compile(r"[x×*/]\s*1[,.]?000(?!\d)|1000\s*(rpm|/)", re.IGNORECASE)
_TIME = _word_pattern(r"time(stamp)?|zeit|temps|sec(ond)?s?")
_REVS = _word_pattern(r"rpm|revs?|(engine)?[\W_]?rpm|engine[\W_]?speed|[1ur]/min|tr/min|drehzahl")
_TORQUE = re.compile(r"torq|drehmoment|couple|coppia|" + _word_pattern(r"w?tq|trq").pattern, re.IGNORECASE)
_POWER = _word_pattern(r"power|leistung|puissance")
_WATTS = {
    745.7: _word_pattern(r"[bw]?hp|horse\W?power"),
    735.5: _word_pattern(r"ps|cv"),
    1000.0: _word_pattern(r"kw"),
}
"""A regular expression that matches the name of each unit of power, keyed by the unit's size in watts."""
_POWER_UNIT = re.compile("|".join(unit.pattern for unit in _WATTS.values()), re.IGNORECASE)
_PROVABLE_UNITS = {_LB_FT_NM: "lb-ft", _KGF_M_NM: "kgf m"}
"""The name of each torque unit that a power column can prove, keyed by the unit's size in Nm."""
_PROOF_SLACK = 0.025
"""Maximum relative difference at which a power column agrees with the rpm and the torque."""
_TOO_FEW_RPM = 25.0
NO_PLAIN_NUMBERS = "holds no plain numbers; write them as 1250.5, with no unit or thousands mark"
_NAME_THE_UNIT = "name it in the header, as in 'torque (Nm)', 'torque (lb-ft)' or 'torque (kgf m)'"


def is_dyno_column(name: str) -> bool:
    """Return whether a column's name suggests engine speed or torque."""
    return bool(_REVS.search(name)) or _is_torque(name)


def torque_rows(table: CsvTable, numeric: list[int]) -> list[Sample]:
    """Return a dyno sheet's samples, in rpm and Nm. `numeric` has the indices of its columns of numbers.

    Rows that lack the rpm or the torque are left out.
    """
    revs, torque = _revs_and_torque(table, numeric)
    rows = [(line, row) for line, row in table.numbers([revs, torque], True) if not isnan(sum(row))]
    if not rows:
        raise InputError("no row has both the rpm and the torque")
    rpms = [rpm for _, (rpm, _) in rows]
    too_slow = {rpm for rpm in rpms if 0 < rpm < _TOO_FEW_RPM}
    rpm_scale = 1
    problems = []
    if len(too_slow) > 1 and max(rpms) < 1000:
        in_thousands = max(rpms) < _TOO_FEW_RPM
        if in_thousands:
            rpm_scale = 1000
        if not (in_thousands and _THOUSANDS.search(table.captions[revs])):
            problems.append(
                f"{max(too_slow):g} rpm is too few; write revs in full, such as 6500, with no thousands mark,"
                " or head their column 'rpm x1000'"
            )
    try:
        nm_scale = _nm_in_unit(table, revs, torque, rpm_scale)
    except InputError as error:
        problems.append(error.problem)
    if problems:
        raise InputError(". Also, ".join(problems))
    samples = [Sample(line, rpm_scale * rpm, nm_scale * nm) for line, (rpm, nm) in rows]
    return best_pull(samples, table.path) if is_log(table, numeric) else samples


def is_log(table: CsvTable, numeric: list[int]) -> bool:
    """Return whether a dyno's table is a log against time. `numeric` has its columns of numbers."""
    curve_columns = _revs_and_torque(table, numeric)
    return any(_TIME.search(table.captions[column]) for column in numeric if column not in curve_columns)


def _revs_and_torque(table: CsvTable, numeric: list[int]) -> tuple[int, int]:
    """Return the indices of the rpm column and the torque column, chosen from the `numeric` columns."""
    captions = table.captions
    torques = [column for column in numeric if _is_torque(captions[column])]
    revs = [column for column in numeric if column not in torques and _REVS.search(captions[column])]
    # If the wanted column is not numeric, say so. Otherwise another column would be used in its place.
    for column, name in enumerate(table.header):
        is_wanted = (not revs and _REVS.search(name)) or (not torques and _is_torque(name))
        if is_wanted and column not in numeric:
            raise InputError(f"{quote(name)} {NO_PLAIN_NUMBERS}")
    if len(numeric) != 2 or len(torques) > 1 or len(revs) > 1:
        count = len(numeric)
        return _choose_column(table, "rpm", revs, count), _choose_column(table, "torque", torques, count)

    first, second = numeric
    if revs == [second] or torques == [first]:
        first, second = second, first
    if torques and not revs and _is_power(captions[first]):
        raise InputError(f"{quote(captions[first])} is power, and the curve needs rpm")
    # An Assetto Corsa `.lut` is in Nm, though its column is called power.
    is_lut = table.path.suffix.lower() == ".lut"
    second_is_power = _POWER_UNIT.search(captions[second]) if is_lut else _is_power(captions[second])
    if second_is_power and not torques:
        raise InputError(f"{quote(captions[second])} is power, and the curve needs torque")
    return first, second


def _choose_column(table: CsvTable, name: str, candidates: list[int], column_count: int) -> int:
    """Return which of the `candidates`, indices of columns, holds `name` ("rpm" or "torque").

    Among several candidates, the one with "engine" in its heading wins, or the first if the headings differ
    only in unit. `InputError` is raised if the choice is unclear. `column_count` is only for the error
    message.
    """
    if not candidates:
        raise InputError(f"there are {column_count} columns, so a header must say which is {name}")
    if len(candidates) == 1:
        return candidates[0]
    captions = [table.captions[column] for column in candidates]
    engine = [column for column in candidates if "engine" in table.captions[column].lower()]
    unitless = {re.sub(r"\W|_", "", _ANY_UNIT.sub("", caption)).lower() for caption in captions}
    differ_only_in_unit = len(unitless) == 1 and len(set(captions)) == len(candidates)
    if len(engine) != 1 and not differ_only_in_unit:
        raise InputError(f"{quote(captions[0])} and {quote(captions[1])} could both be the {name}; keep one")
    column = engine[0] if engine else candidates[0]
    warn_once((table.path, name), f"{table.path}: {quote(table.captions[column])} is taken as the {name}")
    return column


def _is_torque(caption: str) -> bool:
    return bool(_TORQUE.search(caption) or _units_in(caption))


def _is_power(caption: str) -> bool:
    return bool(_POWER.search(caption) or _POWER_UNIT.search(caption))


def _units_in(text: str) -> list[float]:
    """Return the size in Nm of each torque unit that `text` mentions."""
    return [nm for nm, unit in _UNITS.items() if unit.search(text)]


def _nm_in_unit(table: CsvTable, revs: int, torque: int, rpm_scale: float) -> float:
    """Return the factor that converts the values in the torque column to Nm.

    `revs` and `torque` are column indices, and `rpm_scale` converts the `revs` column to rpm. A column that
    names no unit is in the unit that a power column proves, or else in Nm. `InputError` is raised if the
    table's title or a power column leaves that in doubt.
    """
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
    for power, name in enumerate(table.captions):
        if _is_power(name) and power not in (revs, torque):
            ratios = []
            for _, cells in table.rows():
                with suppress(InputError, ZeroDivisionError):
                    radians_per_s = rpm_scale * parse_number(cells[revs]) * tau / 60
                    ratios.append(parse_number(cells[power]) / (radians_per_s * parse_number(cells[torque])))
            if ratios:
                return _unit_from_power(table, name, median(ratios))
    return 1.0


def _unit_from_power(table: CsvTable, caption: str, ratio: float) -> float:
    """Return the size in Nm of the torque's unit, as shown by the power column that is headed `caption`.

    `ratio` is that column's value divided by the torque's value and by the engine speed in rad/s.
    """
    power_units = [watts for watts, unit in _WATTS.items() if unit.search(caption)] or list(_WATTS)
    sizes = [ratio * watts for watts in power_units]
    if any(abs(size - 1) < _PROOF_SLACK for size in sizes):
        return 1.0
    for nm, unit_name in _PROVABLE_UNITS.items():
        if any(abs(size / nm - 1) < _PROOF_SLACK for size in sizes):
            found = f"the torque has no unit, and is read as {unit_name}, which agrees with {quote(caption)}"
            warn_once((table.path, "unit"), f"{table.path}: {found}")
            return nm
    # Power that was measured at the wheels is less than the engine's torque gives, but it is never more.
    if min(sizes) > 1:
        raise InputError(
            f"the torque has no unit, and is too low in Nm for {quote(caption)}; {_NAME_THE_UNIT}"
        )
    return 1.0
