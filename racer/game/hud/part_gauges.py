"""A gauge or a lamp for each channel that a fitted part publishes."""

from math import ceil

from racer.api import ChannelSpec, Frame, Palette, ParamSpec
from racer.game.gfx.panel import Panel
from racer.game.hud.smoothing import SmoothedChannels, format_value

WIDTH = 336
MAX_GAUGES = 15
_COLUMNS, _ROW_HEIGHT, _EDGE, _GAP = 3, 29, 12, 10


def listed(frame: Frame) -> list[tuple[str, ChannelSpec]]:
    """The channels to show, the differentials' first."""
    parts = sorted(frame.parts.items(), key=lambda item: item[1].slot != "differential")
    found = [(f"{position}.{name}", spec) for position, part in parts for name, spec in part.channels.items()]
    dials = [
        (f"{position}.dial.{name}", _dial_gauge(name, param))
        for position, part in frame.parts.items()
        for name, param in part.params.items()
        if param.dial
    ]
    return [*dials, *((name, spec) for name, spec in found if name in frame.published)][:MAX_GAUGES]


def _dial_gauge(name: str, param: ParamSpec) -> ChannelSpec:
    top = max(1, len(param.choices) - 1) if param.kind == "choice" else param.max
    return ChannelSpec(label=name.replace("_", " "), min=param.min, max=top)


def size(count: int) -> tuple[int, int]:
    """The size of a panel with `count` gauges."""
    return WIDTH, 12 + ceil(count / _COLUMNS) * _ROW_HEIGHT


def draw_gauges(
    panel: Panel, smoothed: SmoothedChannels, channels: list[tuple[str, ChannelSpec]], dial_keys: str
) -> None:
    """Draw the gauges in rows."""
    width = (WIDTH - 2 * _EDGE - (_COLUMNS - 1) * _GAP) / _COLUMNS
    for index, (name, spec) in enumerate(channels):
        row, column = divmod(index, _COLUMNS)
        x, y = _EDGE + column * (width + _GAP), 9 + row * _ROW_HEIGHT
        position, _, short = name.partition(".")
        label = spec.label or short.replace("_", " ")
        is_torque = spec.unit == "Nm" or position in ("engine", "throttle")
        color = Palette.TORQUE if is_torque else Palette.LOCK
        value = _value_text(smoothed[name], spec)
        if short.startswith("dial."):
            choices = smoothed.frame.parts[position].params[short.removeprefix("dial.")].choices
            label = choices[round(smoothed.frame[name])] if choices else label
            if index == smoothed.frame["dial_index"]:
                label, color = f"{dial_keys * (len(dial_keys) < 6)} {label}".strip(), Palette.GOOD
        if spec.flag:
            panel.chip((x, y + 2, width, 19), label, color, smoothed.frame[name] > 0.5)
            continue
        panel.text((x, y + 6), panel.fit(label, 11, width), Palette.DIM, 11)
        room = max(panel.measure(_value_text(end, spec), 11) for end in (spec.min, spec.max))
        panel.bar((x, y + 15, max(20, width - room - 7), 6), smoothed[name], color, spec.min, spec.max)
        panel.text((x + width, y + 18), value, size=11, align="right")


def _value_text(value: float, spec: ChannelSpec) -> str:
    return format_value(value, spec.max - spec.min) + ("" if spec.unit in ("", "°", "%") else " ") + spec.unit
