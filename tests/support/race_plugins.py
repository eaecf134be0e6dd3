"""Drivers and modes to order, and small levels to run them on."""

import textwrap

from support.builders import ring, write_level

MANIFEST = """format = 1
name = "{name}"
[parts.{name}]
slot = "{slot}"
class = "law:Law"
[parts.{name}.params.gain]
default = 0.5
min = 0
max = 1
[parts.{name}.channels.count]
min = 0
max = 100
"""
COUNTING_DRIVER = """
def reset(self):
    self.count = 0

def update(self, frame, road, dt):
    self.count, self.road = self.count + 1, road
    self.publish(count=self.count)
    return Controls(throttle=self.params.gain * 1, steer=self.random.uniform(-0.1, 0.1))
"""
COUNTING_MODE = """
def reset(self):
    self.count = 0

def rules(self, race):
    return ModeRules(laps=None, time_limit_s=3, countdown_s=0.1, ranking="high", score_label="Points")

def update(self, race, dt):
    self.count, self.favourite = self.count + 1, race.player
    self.favourite.score += self.params.gain * 1 * dt
    self.publish(count=self.count)

def draw(self, canvas, race, car):
    canvas.text((10, 10), f"{self.count} updates")
"""


def write_race_part(parent, slot, body, name=None):
    """A plugin with the part `my_SLOT`: a class with this body, a parameter `gain` and a channel `count`."""
    name = name or f"my_{slot}"
    folder = parent / "plugins" / name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "plugin.toml").write_text(MANIFEST.format(name=name, slot=slot))
    head = f"from racer.api import *\nclass Law(Race{slot.capitalize()}):\n"
    (folder / "law.py").write_text(head + textwrap.indent(body.strip(), "    ") + "\n")
    return folder


def oval(folder):
    """A circuit of about 190 m."""
    write_level(folder, "oval", route=ring(30, width_m=14))
    return folder / "levels" / "oval.toml"


def sprint(folder):
    """A straight stage."""
    write_level(folder, "sprint", 32)
    return folder / "levels" / "sprint.toml"
