"""The words and units in which parameters are shown. Those that are not declared come from the name."""

from racer.api import ParamSpec

_UNITS = {
    "kg_m2": "kg·m²", "n_s_m": "N·s/m", "nm_s": "Nm·s/rad", "n_s": "N·s", "rad_s": "rad/s", "deg_s": "°/s",
    "per_s": "/s", "m_s2": "m/s²", "m_s": "m/s", "deg_c": "°C", "m2": "m²", "kmh": "km/h", "deg": "°",
    "rad": "rad", "nm": "Nm", "rpm": "rpm", "hz": "Hz", "kg": "kg", "kw": "kW", "bar": "bar", "pct": "%",
    "kwh": "kWh", "kj": "kJ", "ms": "ms", "mm": "mm", "m": "m", "s": "s", "n": "N", "g": "g", "l": "L",
}  # fmt: skip
"""The unit that each ending of a name stands for. An ending comes before any shorter one that it ends in."""
_ON_A_STEP = 1e-3
"""The share of a step within which a number takes that step's label. A replay keeps only 32 bits."""


def _ending(name: str) -> str:
    return next((ending for ending in _UNITS if name.lower().endswith(f"_{ending}")), "")


def param_unit(name: str, param: ParamSpec) -> str:
    """A parameter's declared unit, or the one that its name ends in."""
    if param.unit is not None:
        return param.unit
    return "" if param.kind in ("switch", "choice") else _UNITS.get(_ending(name), "")


def param_label(name: str, param: ParamSpec) -> str:
    """A parameter's declared label, or its name as words, without the unit."""
    if param.label:
        return param.label
    ending = _ending(name)
    if ending and param_unit(name, param) == _UNITS[ending]:
        name = name[: -len(ending)] + "revs" * (ending == "rpm")
    return " ".join(name.replace("_", " ").split())


def value_label(param: ParamSpec, number: float) -> str:
    """The word for a value, or "" if it has none. A choice is given as its index, and a switch as 0 or 1."""
    words = param.value_labels or param.choices or (("off", "on") if param.kind == "switch" else ())
    index = number
    if param.kind == "number" and param.max > param.min:
        index = (number - param.min) / (param.max - param.min) * (len(words) - 1)
    nearest = round(index)
    return words[nearest] if 0 <= nearest < len(words) and abs(index - nearest) < _ON_A_STEP else ""


def with_unit(number: str, unit: str) -> str:
    """A formatted number, followed by its unit."""
    return number + ("" if unit in ("", "°", "%") else " ") + unit
