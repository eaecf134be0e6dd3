"""A gauge or a lamp for each dial and published channel, under a heading with its part's name and mode."""

from math import ceil
from typing import TypeAlias

from racer.api import ChannelSpec, Color, Frame, Palette, ParamSpec, Point, clamp
from racer.api.specs import RACE_SLOTS
from racer.catalog.param_display import param_label, param_unit, value_label, with_unit
from racer.game.gfx.panel import Panel
from racer.game.hud.smoothing import SmoothedChannels, format_value

WIDTH = 336
MAX_GAUGES = 15
_COLUMNS, _HEADING_HEIGHT, _ROW_HEIGHT, _EDGE, _GAP = 3, 17, 26, 12, 10
_GAUGE_WIDTH = (WIDTH - 2 * _EDGE - (_COLUMNS - 1) * _GAP) / _COLUMNS
_ALWAYS_LISTED = ("engine", "throttle", "controller", "driver")
"""No other panel shows the modes of the parts in these slots."""
_FIRST_LISTED = ("differential", "controller", "motor")

GaugesByPosition: TypeAlias = dict[str, dict[str, ChannelSpec]]
"""The gauges of each position, by channel name."""
_MAX_KEYS_LENGTH = 5


def listed(frame: Frame, max_height: float, with_race_parts: bool = True) -> GaugesByPosition:
    """The gauges that fit, the engine's last. If there are too many, dials are the last to go."""
    parts = sorted(
        frame.parts.items(), key=lambda item: (item[0] not in RACE_SLOTS, item[1].slot not in _FIRST_LISTED)
    )
    parts = [item for item in parts if with_race_parts or item[0] not in RACE_SLOTS]
    dials = [
        (f"{position}.dial.{name}", _dial_gauge(name, param))
        for position, part in parts
        for name, param in part.params.items()
        if param.dial
    ]
    own = [(f"{position}.{name}", spec) for position, part in parts for name, spec in part.channels.items()]
    gauges = [*dials, *(gauge for gauge in own if gauge[0] in frame.published)][:MAX_GAUGES]
    positions = {position: part.slot for position, part in parts}
    while size(groups := _grouped(positions, gauges))[1] > max_height and len(gauges) > len(dials):
        gauges.pop()
    return groups


def _grouped(positions: dict[str, str], gauges: list[tuple[str, ChannelSpec]]) -> GaugesByPosition:
    groups: GaugesByPosition = {position: {} for position in positions}
    for name, spec in gauges:
        groups[name.partition(".")[0]][name] = spec
    return {position: own for position, own in groups.items() if own or positions[position] in _ALWAYS_LISTED}


def _dial_gauge(name: str, param: ParamSpec) -> ChannelSpec:
    top = max(1, len(param.choices) - 1) if param.kind == "choice" else param.max
    return ChannelSpec(label=param_label(name, param), unit=param_unit(name, param), min=param.min, max=top)


def _height(count: int) -> int:
    return _HEADING_HEIGHT + ceil(count / _COLUMNS) * _ROW_HEIGHT


def size(groups: GaugesByPosition) -> tuple[int, int]:
    """The size of a panel with these gauges."""
    return WIDTH, 12 + sum(_height(len(gauges)) for gauges in groups.values())


def is_warning(spec: ChannelSpec, value: float) -> bool:
    """Whether a value is past one of its channel's warning levels."""
    too_high = spec.warn_above is not None and value > spec.warn_above
    return too_high or (spec.warn_below is not None and value < spec.warn_below)


def _selected(frame: Frame) -> str | None:
    dials = [name for name in frame if ".dial." in name]
    return dict(enumerate(dials)).get(round(frame["dial_index"])) if dials else None


def with_keys(label: str, dial_keys: str) -> str:
    """A dial's label after the keys that turn it, if their names are short enough."""
    return f"{dial_keys * (len(dial_keys) <= _MAX_KEYS_LENGTH)} {label}".strip()


def selected_dial(frame: Frame) -> tuple[str, str] | None:
    """The label and the value of the dial that the keys turn."""
    if (name := _selected(frame)) is None:
        return None
    position, _, short = name.partition(".dial.")
    param = frame.parts[position].params[short]
    spec = _dial_gauge(short, param)
    return spec.label, value_label(param, frame[name]) or _value_text(frame[name], spec)


def first_warning(smoothed: SmoothedChannels) -> tuple[str, str] | None:
    """The label and the value of the first channel that is past a warning level."""
    frame = smoothed.frame
    for position, part in frame.parts.items():
        for short, spec in part.channels.items():
            if (name := f"{position}.{short}") in frame.published and is_warning(spec, smoothed[name]):
                return spec.label or short.replace("_", " "), _value_text(smoothed[name], spec) * (
                    not spec.flag
                )
    return None


def draw_gauges(panel: Panel, smoothed: SmoothedChannels, groups: GaugesByPosition, dial_keys: str) -> None:
    """Draw each part's heading, and its gauges in rows."""
    frame, top = smoothed.frame, 6
    selected = _selected(frame)
    for position, gauges in groups.items():
        _draw_heading(panel, frame, position, top + 9)
        for index, (name, spec) in enumerate(gauges.items()):
            row, column = divmod(index, _COLUMNS)
            at = _EDGE + column * (_GAUGE_WIDTH + _GAP), top + _HEADING_HEIGHT + row * _ROW_HEIGHT
            short = name.partition(".")[2]
            label, word = spec.label or short.replace("_", " "), ""
            color = (
                Palette.TORQUE if spec.unit == "Nm" or position in ("engine", "throttle") else Palette.LOCK
            )
            if ".dial." in name:
                word = value_label(frame.parts[position].params[short.removeprefix("dial.")], frame[name])
            if name == selected:
                label, color = with_keys(label, dial_keys), Palette.GOOD
            if spec.flag:
                color = Palette.BAD if (warning := is_warning(spec, frame[name])) else color
                panel.chip((at[0], at[1] + 3, _GAUGE_WIDTH, 19), label, color, warning or frame[name] > 0.5)
            else:
                _draw_gauge(panel, at, spec, smoothed[name], label, word, color)
        top += _height(len(gauges))


def _draw_heading(panel: Panel, frame: Frame, position: str, y: float) -> None:
    mode = panel.fit(frame.labels.get(f"{position}.mode", ""), 11, 150)
    right = WIDTH - _EDGE - (panel.measure(mode, 11) + 6 if mode else 0)
    title = position.replace("center", "centre").replace("_", " ").rstrip("23456").upper()
    left = _EDGE + panel.measure(title, 10) + 6
    part = panel.fit(frame.parts[position].id, 11, right - left)
    panel.text((_EDGE, y), title, size=10)
    panel.text((left, y), part, Palette.DIM, 11)
    if (end := left + panel.measure(part, 11) + 6) < right:
        panel.line((end, y), (right, y), Palette.TRACK)
    panel.text((WIDTH - _EDGE, y), mode, size=11, align="right")


def _draw_gauge(
    panel: Panel, at: Point, spec: ChannelSpec, value: float, label: str, word: str, color: Color
) -> None:
    """Draw a bar and its value, or the `word` for that value if it has one."""
    (x, y), warning = at, is_warning(spec, value)
    text = panel.fit(word or _value_text(value, spec), 11, _GAUGE_WIDTH - 24)
    widest = [text, *(_value_text(end, spec) for end in (spec.min, spec.max))]
    length = max(20, _GAUGE_WIDTH - max(panel.measure(each, 11) for each in widest) - 7)
    panel.text((x, y + 7), panel.fit(label, 11, _GAUGE_WIDTH), Palette.BAD if warning else Palette.DIM, 11)
    panel.bar((x, y + 16, length, 6), value, Palette.BAD if warning else color, spec.min, spec.max)
    for level in (spec.warn_below, spec.warn_above):
        if level is not None and spec.max > spec.min:
            mark = x + length * clamp((level - spec.min) / (spec.max - spec.min))
            panel.line((mark, y + 14), (mark, y + 24), Palette.TEXT if warning else Palette.BAD)
    panel.text((x + _GAUGE_WIDTH, y + 19), text, Palette.BAD if warning else Palette.TEXT, 11, "right")


def _value_text(value: float, spec: ChannelSpec) -> str:
    return with_unit(format_value(value, spec.max - spec.min), spec.unit)
