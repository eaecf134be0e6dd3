"""Labels and units for showing parameters. An undeclared label or unit is derived from the name."""

from racer.api import ParamSpec

_UNITS = {
    "kg_m2": "kg·m²", "n_s_m": "N·s/m", "nm_s": "Nm·s/rad", "n_s": "N·s", "rad_s": "rad/s", "deg_s": "°/s",
    "per_s": "/s", "m_s2": "m/s²", "m_s": "m/s", "deg_c": "°C", "m2": "m²", "kmh": "km/h", "deg": "°",
    "rad": "rad", "nm": "Nm", "rpm": "rpm", "hz": "Hz", "kg": "kg", "kw": "kW", "bar": "bar", "pct": "%",
    "kwh": "kWh", "kj": "kJ", "ms": "ms", "mm": "mm", "m": "m", "s": "s", "n": "N", "g": "g", "l": "L",
}  # fmt: skip
"""The display unit that each suffix of a parameter's name implies, such as "km/h" for `kmh`.

The first match is used, so a suffix must come before any shorter one that it ends with: `m_s` before `s`.
"""
_STEP_TOLERANCE = 1e-3
"""How far a parameter's value may be from a labelled value and still be shown with that label.

It is a fraction of the gap between two labelled values. The tolerance is needed because replays round
numbers.
"""


def _unit_suffix(name: str) -> str:
    return next((suffix for suffix in _UNITS if name.lower().endswith(f"_{suffix}")), "")


def param_unit(name: str, param: ParamSpec) -> str:
    """Return a parameter's declared unit, or else the unit that the suffix of its name implies, or ""."""
    if param.unit is not None:
        return param.unit
    return "" if param.kind in ("switch", "choice") else _UNITS.get(_unit_suffix(name), "")


def param_label(name: str, param: ParamSpec) -> str:
    """Return a parameter's declared label, or else its name as words, without the unit suffix."""
    if param.label:
        return param.label
    suffix = _unit_suffix(name)
    if suffix and param_unit(name, param) == _UNITS[suffix]:
        name = name[: -len(suffix)]
        if suffix == "rpm":
            name += "revs"
    return " ".join(name.replace("_", " ").split())


def value_label(param: ParamSpec, number: float) -> str:
    """Return the word to show for a parameter's value, such as "on", or "" if the value has none.

    `number` is the value as a number: the index of a choice, 0 or 1 for a switch, or else the value itself.
    """
    words = param.value_labels or param.choices
    if not words and param.kind == "switch":
        words = ("off", "on")
    index = number
    if param.kind == "number" and param.max > param.min:
        index = (number - param.min) / (param.max - param.min) * (len(words) - 1)
    nearest = round(index)
    if 0 <= nearest < len(words) and abs(index - nearest) < _STEP_TOLERANCE:
        return words[nearest]
    return ""


def with_unit(number: str, unit: str) -> str:
    """Return a formatted number followed by its unit, with a space between unless the unit is ° or %."""
    return number + ("" if unit in ("", "°", "%") else " ") + unit
