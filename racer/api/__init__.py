"""All that a plugin may import.

Parts decide, the solver enforces, the frame tells: a part turns `Signals` into a command, the solver
moves the torque, and a `Frame` reports what happened.
"""

from racer.api.canvas import Align, Box, Canvas, Color, Palette, Point
from racer.api.commands import LOCKED_NM, DiffCommand, EngineCommand, GearCommand, ThrottleCommand
from racer.api.controls import Controls
from racer.api.curves import Curve, Table, approach, clamp
from racer.api.frame import Frame
from racer.api.hooks import RaceEvent, hookimpl
from racer.api.parts import CarFacts, Differential, Engine, Gearbox, Params, Part, ThrottleMap
from racer.api.signals import WHEELS, Signals, WheelSignals
from racer.api.specs import POSITIONS, ChannelSpec, ParamSpec, PartSpec, Value

__all__ = [
    "LOCKED_NM",
    "POSITIONS",
    "WHEELS",
    "Align",
    "Box",
    "Canvas",
    "CarFacts",
    "ChannelSpec",
    "Color",
    "Controls",
    "Curve",
    "DiffCommand",
    "Differential",
    "Engine",
    "EngineCommand",
    "Frame",
    "GearCommand",
    "Gearbox",
    "Palette",
    "ParamSpec",
    "Params",
    "Part",
    "PartSpec",
    "Point",
    "RaceEvent",
    "Signals",
    "Table",
    "ThrottleCommand",
    "ThrottleMap",
    "Value",
    "WheelSignals",
    "approach",
    "clamp",
    "hookimpl",
]
