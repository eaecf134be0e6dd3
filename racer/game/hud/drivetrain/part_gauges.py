"""The HUD panel of gauges for the car's parts, grouped by part.

It has a bar or a lamp for each dial (a parameter that the driver can adjust while driving), and for each
channel that a part publishes.
"""

from functools import lru_cache
from math import ceil
from typing import TypeAlias

from racer.api import ChannelSpec, Color, Frame, Palette, ParamSpec, Point, clamp
from racer.api.specs import RACE_SLOTS
from racer.catalog.param_display import param_label, param_unit, value_label, with_unit
from racer.game.gfx.panel import Panel
from racer.game.hud.number_text import format_value

WIDTH = 336
_COLUMNS = 3
_HEADING_HEIGHT = 17
_ROW_HEIGHT = 26
_TOP = 6
_EDGE = 12
_GAP = 10
_GAUGE_WIDTH = (WIDTH - 2 * _EDGE - (_COLUMNS - 1) * _GAP) / _COLUMNS
_ALWAYS_LISTED = ("engine", "throttle", "controller", "driver")
"""Slots whose parts get a heading if they have a mode, even with no gauges, since no other panel shows it."""
_FIRST_LISTED = ("differential", "controller", "motor")

GaugesByPosition: TypeAlias = dict[str, dict[str, ChannelSpec]]
"""The gauges to show, by part position and then by channel name."""
_MAX_KEYS_LENGTH = 5
UNDECLARED = ChannelSpec()
"""Marks the gauge of a channel that no manifest declares. It has no range, so it is a number with no bar."""


def listed(frame: Frame, with_race_parts: bool = True) -> GaugesByPosition:
    """Return every dial and published channel as a gauge, grouped by part position, the engine's last."""
    parts = sorted(
        frame.parts.items(), key=lambda item: (item[0] not in RACE_SLOTS, item[1].slot not in _FIRST_LISTED)
    )
    if not with_race_parts:
        parts = [(position, part) for position, part in parts if position not in RACE_SLOTS]
    dials = [
        (f"{position}.dial.{name}", _dial_gauge(name, param))
        for position, part in parts
        for name, param in part.params.items()
        if param.dial
    ]
    published = [
        (f"{position}.{name}", spec)
        for position, part in parts
        for name, spec in part.channels.items()
        if f"{position}.{name}" in frame.published
    ]
    groups: GaugesByPosition = {position: {} for position, _ in parts}
    for name in sorted(frame.published):
        position, _, short = name.partition(".")
        if position in groups and short not in frame.parts[position].channels and name in frame:
            published.append((name, UNDECLARED))
    if "throttle" in groups and "throttle.demand" in frame:
        groups["throttle"]["throttle.demand"] = ChannelSpec(label="demand")
    for name, spec in (*dials, *published):
        groups[name.partition(".")[0]][name] = spec
    return {
        position: groups[position]
        for position, part in parts
        if groups[position] or (part.slot in _ALWAYS_LISTED and frame.labels.get(f"{position}.mode"))
    }


def _dial_gauge(name: str, param: ParamSpec) -> ChannelSpec:
    top = max(1, len(param.choices) - 1) if param.kind == "choice" else param.max
    return ChannelSpec(label=param_label(name, param), unit=param_unit(name, param), min=param.min, max=top)


def _height(count: int) -> int:
    return _HEADING_HEIGHT + ceil(count / _COLUMNS) * _ROW_HEIGHT


def size(groups: GaugesByPosition) -> tuple[int, int]:
    """Return the size in panel units of a gauges panel that shows `groups`."""
    return WIDTH, 12 + sum(_height(len(gauges)) for gauges in groups.values())


def channel_at(groups: GaugesByPosition, at: Point) -> str | None:
    """Return the channel whose gauge is at a point of a panel that shows `groups`, if any."""
    column = int(clamp((at[0] - _EDGE + _GAP / 2) // (_GAUGE_WIDTH + _GAP), 0, _COLUMNS - 1))
    top = _TOP
    for gauges in groups.values():
        index = int((at[1] - top - _HEADING_HEIGHT) // _ROW_HEIGHT) * _COLUMNS + column
        if 0 <= index < len(gauges):
            return list(gauges)[index]
        top += _height(len(gauges))
    return None


def is_warning(spec: ChannelSpec, value: float) -> bool:
    """Return whether a value is past one of its channel's warning levels."""
    too_high = spec.warn_above is not None and value > spec.warn_above
    return too_high or (spec.warn_below is not None and value < spec.warn_below)


def _selected(frame: Frame) -> str | None:
    """Return the channel name of the currently selected dial, or None if there is none.

    A dial is a part parameter that the driver can adjust while driving. The dial keys adjust the selected
    one.
    """
    if "dial_index" not in frame:
        return None
    dials = [name for name in frame if ".dial." in name]
    index = round(frame["dial_index"])
    return dials[index] if 0 <= index < len(dials) else None


def with_keys(label: str, dial_keys: str) -> str:
    """Return a dial's label with the keys that adjust it in front, such as "Z/X lock".

    If `dial_keys` is too long, return the label alone.
    """
    if len(dial_keys) > _MAX_KEYS_LENGTH:
        return label.strip()
    return f"{dial_keys} {label}".strip()


def selected_dial(frame: Frame) -> tuple[str, str] | None:
    """Return (label, value text) for the currently selected dial, or None if there is none.

    A dial is a part parameter that the driver can adjust while driving. The dial keys adjust the selected
    one.
    """
    if (name := _selected(frame)) is None:
        return None
    position, _, short = name.partition(".dial.")
    param = frame.parts[position].params[short]
    spec = _dial_gauge(short, param)
    return spec.label, value_label(param, frame[name]) or _value_text(frame[name], spec)


def first_warning(frame: Frame) -> tuple[str, str] | None:
    """Return the label and the value text of the first channel that is past a warning level, if any."""
    for position, part in frame.parts.items():
        for short, spec in part.channels.items():
            name = f"{position}.{short}"
            if name in frame.published and is_warning(spec, frame[name]):
                label = spec.label or short.replace("_", " ")
                value = "" if spec.flag else _value_text(frame[name], spec)
                return label, value
    return None


def draw_gauges(panel: Panel, frame: Frame, groups: GaugesByPosition, dial_keys: str) -> None:
    """Draw each part's heading, and its gauges in rows."""
    top = _TOP
    selected = _selected(frame)
    for position, gauges in groups.items():
        mode = frame.labels.get(f"{position}.mode", "")
        panel.reuse(_draw_heading, position, frame.parts[position].id, mode, top + 9)
        for index, (name, spec) in enumerate(gauges.items()):
            row, column = divmod(index, _COLUMNS)
            at = _EDGE + column * (_GAUGE_WIDTH + _GAP), top + _HEADING_HEIGHT + row * _ROW_HEIGHT
            short = name.partition(".")[2]
            label = spec.label or short.replace("_", " ")
            word = ""
            is_torque = spec.unit == "Nm" or position in ("engine", "throttle")
            color = Palette.TORQUE if is_torque else Palette.LOCK
            if ".dial." in name:
                word = value_label(frame.parts[position].params[short.removeprefix("dial.")], frame[name])
            if name == selected:
                label = with_keys(label, dial_keys)
                color = Palette.GOOD
            if spec is UNDECLARED:
                _draw_number(panel, at, frame[name], label)
            elif spec.flag:
                warning = is_warning(spec, frame[name])
                if warning:
                    color = Palette.BAD
                panel.chip((at[0], at[1] + 3, _GAUGE_WIDTH, 19), label, color, warning or frame[name] > 0.5)
            else:
                _draw_gauge(panel, at, spec, frame[name], label, word, color)
        top += _height(len(gauges))


def _draw_heading(panel: Panel, position: str, part_id: str, mode: str, y: float) -> None:
    mode = panel.fit(mode, 11, 150)
    right = WIDTH - _EDGE - (panel.measure(mode, 11) + 6 if mode else 0)
    title = position.replace("center", "centre").replace("_", " ").rstrip("23456").upper()
    left = _EDGE + panel.measure(title, 10) + 6
    part = panel.fit(part_id, 11, right - left)
    panel.text((_EDGE, y), title, size=10)
    panel.text((left, y), part, Palette.DIM, 11)
    if (end := left + panel.measure(part, 11) + 6) < right:
        panel.line((end, y), (right, y), Palette.TRACK)
    panel.text((WIDTH - _EDGE, y), mode, size=11, align="right")


def _draw_number(panel: Panel, at: Point, value: float, label: str) -> None:
    x, y = at
    is_plain = value == 0 or 0.01 <= abs(value) < 1e6
    text = format_value(value, abs(value) / 2) if is_plain else f"{value:.1e}"
    panel.text((x, y + 7), panel.fit(label, 11, _GAUGE_WIDTH), Palette.DIM, 11)
    panel.text((x, y + 19), text, Palette.TEXT, 11)


def _draw_gauge(
    panel: Panel, at: Point, spec: ChannelSpec, value: float, label: str, word: str, color: Color
) -> None:
    """Draw a gauge's label, bar and value. If `word` is not empty, it is shown in place of the number."""
    x, y = at
    warning = is_warning(spec, value)
    low_text, high_text = _end_texts(spec)
    widest = max(panel.measure(low_text, 11), panel.measure(high_text, 11))
    # A number within the gauge's range is no wider than the range's ends.
    if panel.takes_text or word or not spec.min <= value <= spec.max:
        text = panel.fit(word or _value_text(value, spec), 11, _GAUGE_WIDTH - 24)
        widest = max(widest, panel.measure(text, 11))
        panel.text(
            (x, y + 7), panel.fit(label, 11, _GAUGE_WIDTH), Palette.BAD if warning else Palette.DIM, 11
        )
        panel.text((x + _GAUGE_WIDTH, y + 19), text, Palette.BAD if warning else Palette.TEXT, 11, "right")
    length = max(20, _GAUGE_WIDTH - widest - 7)
    panel.bar((x, y + 16, length, 6), value, Palette.BAD if warning else color, spec.min, spec.max)
    for level in (spec.warn_below, spec.warn_above):
        if level is not None and spec.max > spec.min:
            mark = x + length * clamp((level - spec.min) / (spec.max - spec.min))
            panel.line((mark, y + 14), (mark, y + 24), Palette.TEXT if warning else Palette.BAD)


@lru_cache(maxsize=200)
def _end_texts(spec: ChannelSpec) -> tuple[str, str]:
    return _value_text(spec.min, spec), _value_text(spec.max, spec)


def _value_text(value: float, spec: ChannelSpec) -> str:
    return with_unit(format_value(value, spec.max - spec.min), spec.unit)
