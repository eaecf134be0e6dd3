"""The public plugin API: everything that a plugin may import.

A part turns `Signals` into a command, the solver applies the command, and a `Frame` reports what happened.
"""

from racer.api.canvas import Align, Box, Canvas, Color, Palette, Point
from racer.api.chassis import Chassis, ChassisCommand, Force, Handling
from racer.api.commands import (
    LOCKED_NM,
    ControllerCommand,
    DiffCommand,
    EngineCommand,
    GearCommand,
    MotorCommand,
    ThrottleCommand,
)
from racer.api.compared_laps import ComparedLaps
from racer.api.controls import Controls
from racer.api.curves import Curve, Table, approach, clamp
from racer.api.data_file import DataFile
from racer.api.driver import RaceDriver
from racer.api.frame import Frame, Spares
from racer.api.hooks import RaceEvent, hookimpl
from racer.api.hull import Hull, Ray, RayHit, Vector
from racer.api.mode import ModeRules, RaceCar, RaceFacts, RaceMode, RaceView
from racer.api.overlay import Overlay
from racer.api.parts import (
    CarFacts,
    Controller,
    Differential,
    Engine,
    Gearbox,
    Motor,
    Params,
    Part,
    ThrottleMap,
)
from racer.api.road import RoadPoint, RoadView, TrafficCar
from racer.api.signals import WHEELS, Signals, WheelSignals
from racer.api.sink import TelemetrySink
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
    "Chassis",
    "ChassisCommand",
    "Color",
    "ComparedLaps",
    "Controller",
    "ControllerCommand",
    "Controls",
    "Curve",
    "DataFile",
    "DiffCommand",
    "Differential",
    "Engine",
    "EngineCommand",
    "Force",
    "Frame",
    "GearCommand",
    "Gearbox",
    "Handling",
    "Hull",
    "ModeRules",
    "Motor",
    "MotorCommand",
    "Overlay",
    "Palette",
    "ParamSpec",
    "Params",
    "Part",
    "PartSpec",
    "Point",
    "RaceCar",
    "RaceDriver",
    "RaceEvent",
    "RaceFacts",
    "RaceMode",
    "RaceView",
    "Ray",
    "RayHit",
    "RoadPoint",
    "RoadView",
    "Signals",
    "Spares",
    "Table",
    "TelemetrySink",
    "ThrottleCommand",
    "ThrottleMap",
    "TrafficCar",
    "Value",
    "Vector",
    "WheelSignals",
    "approach",
    "clamp",
    "hookimpl",
]
