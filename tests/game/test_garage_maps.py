"""The garage's table editor, and the marker on tables and curves."""

import pygame
import pytest
from pytest import approx

from racer.api import Curve, Palette, Table
from racer.catalog.catalog import Catalog
from racer.game.garage.rows import LEFT, RIGHT
from racer.game.input.presses import Press
from racer.vehicle.parts.spare_instances import WhatIfParts
from racer.vehicle.state_saving import state_hash

from support.builders import write_plugin
from support.garage_harness import Tuner

MAPS = """
[parts.mine.params.grid]
default = {{ x = {axis}, y = {axis}, values = {values} }}
min = -5000
max = 5000
[parts.mine.params.used]
default = [[0, 0], [100, 1]]
min = 0
max = 1
[parts.mine.params.unused]
default = [[0, 0], [100, 1]]
min = 0
max = 1
"""
KEEPS_ITS_CURVE = """self.kept = getattr(self, "kept", self.params.used)
        self.params.grid(x=signals.speed, y=float("nan"))
        return DiffCommand(lock=self.kept(signals.speed), capacity_nm=100)"""


def with_maps(folder, size=30):
    values = [[100 * row - column for column in range(size)] for row in range(size)]
    more = MAPS.format(axis=list(range(size)), values=values)
    plugin = write_plugin(folder, body=KEEPS_ITS_CURVE, more=more)
    tuner = Tuner(catalog=Catalog([plugin]), fits=["center=mine"])
    tuner.go_to("center", "Grid")
    return tuner


def focused(tuner):
    return tuner.garage.rows[tuner.garage.focus]


def demand(tuner):
    return tuner.values("throttle")["demand"].rows


def test_keys_select_type_nudge_interpolate_and_reset(tuner):
    stock = demand(tuner)
    tuner.tap("RETURN", "RIGHT", "shift+DOWN", "shift+RIGHT", "period", "5", "9", "BACKSPACE", "RETURN")
    assert [row[:4] for row in demand(tuner)[:2]] == [(0, 0.5, 0.5, 0.92), (0, 0.5, 0.5, 0.88)]
    tuner.tap("PAGEUP", "PAGEUP", "shift+PAGEDOWN")
    assert demand(tuner)[1][1:3] == (0.42, 0.42) and demand(tuner)[2:] == stock[2:]
    tuner.tap("DELETE")
    assert demand(tuner) == stock
    tuner.tap("UP", *["shift+DOWN"] * 9, "INSERT")
    assert [row[2] for row in demand(tuner)] == approx([0.75, 0.64429, 0.53857, 0.38])
    tuner.tap("ESCAPE", "DELETE")
    assert tuner.screen.garage and demand(tuner) == stock


@pytest.mark.parametrize("keys", [["7"], ["minus"], ["period", "period"], ["minus", "1"]])
def test_a_bad_number_is_refused_with_a_message(tuner, keys):
    stock = demand(tuner)
    tuner.tap("RETURN", *keys, "RETURN")
    assert tuner.garage.message and demand(tuner) == stock


def test_the_mouse_selects_a_block_or_a_column_and_presses_the_buttons(tuner):
    row = focused(tuner)
    tuner.mouse(row, row.grid.center(0, 0), (900, 900))
    tuner.mouse(focused(tuner), row.button_center("Interpolate"))
    assert demand(tuner) == ((0, 0.25, 0.5, 0.75, 1),) * 4
    tuner.mouse(focused(tuner), row.grid.center(-1, 4))
    for button in ("More", "Less"):
        tuner.mouse(focused(tuner), row.button_center(button))
    assert demand(tuner) == ((0, 0.25, 0.5, 0.75, 0.99),) * 4


def test_a_pad_selects_nudges_and_interpolates(tuner):
    across = ["dpad_right"] * 4
    for control in ("a", "a", *across, "y", "right_shoulder", "right_shoulder", "left_shoulder", "b"):
        tuner.screen.handle_press(Press(control, 0))
    assert demand(tuner)[0] == (0.01, 0.26, 0.51, 0.76, 0.99)
    assert tuner.screen.garage and not focused(tuner).selection.editing


@pytest.mark.parametrize("size", [1, 50])
def test_every_cell_of_any_table_can_be_reached(tmp_path, size):
    tuner = with_maps(tmp_path, size)
    last = size - 1
    tuner.tap("RETURN")
    row = focused(tuner)
    if last:
        tuner.post(pygame.MOUSEWHEEL, x=2, y=-3)
        assert row.selection.first_visible == (3, 2)
        tuner.mouse(row, (RIGHT - 2, row.grid.top + 1), (RIGHT, 900))
        tuner.mouse(focused(tuner), (RIGHT - 12, row.grid.bottom + 4))
    tuner.mouse(focused(tuner), focused(tuner).grid.center(last, last))
    tuner.tap("7", "RETURN")
    assert tuner.values("center")["grid"].rows[last][last] == 7
    tuner.tap(*["LEFT"] * last)
    assert LEFT < focused(tuner).grid.center(last, 0)[0] < RIGHT
    tuner.screen.draw()
    tuner.garage.close()


def test_the_marker_is_drawn_where_the_live_part_looked_and_ignores_probes(tuner):
    frame = tuner.hold(1.5, "W")[-1]
    lookups = tuner.garage.markers.lookups
    lookup = lookups.latest("throttle.demand")
    assert (lookup.x, lookup.y) == approx((frame["throttle"], frame["rpm"]), rel=0.02)
    vehicle = tuner.screen.player.vehicle
    WhatIfParts(vehicle.hosts, vehicle.signals, frame.car).ask("throttle", throttle=0.1)
    vehicle.hosts["throttle"].part.params.demand(0.2, 2000)
    assert lookups.latest("throttle.demand") == lookup
    tuner.screen.draw()
    row = focused(tuner)
    (x, y), _ = row.marker_position(lookup)
    left, top = tuner.garage.origin
    on_ring = (round(left + x), round(top + tuner.garage.row_top(row) + y - row.marker_radius + 1))
    assert tuner.app.display.snapshot().get_at(on_ring)[:3] == approx(Palette.GOOD, abs=40)


def test_watching_follows_a_kept_curve_through_a_rewind_and_changes_no_state(tmp_path):
    hashes = []
    for is_open in (False, True):
        tuner = with_maps(tmp_path)
        if not is_open:
            tuner.tap("TAB")
        race = tuner.screen.race
        tuner.hold(0.2, "W")
        race.load_state(race.save_state())
        frame = tuner.hold(1, "W")[-1]
        hashes.append(state_hash(race.save_state()))
    lookups = tuner.garage.markers.lookups
    assert lookups.latest("center.used").x == approx(frame["speed"], rel=0.05)
    assert lookups.latest("center.unused") is None
    assert hashes[0] == hashes[1] and race.faults == []
    tuner.screen.draw()
    tuner.tap("TAB")
    assert Curve.__call__.__module__ == Table.__call__.__module__ == "racer.api.curves"


def test_a_click_elsewhere_applies_the_number_being_typed(tuner):
    tuner.tap("RETURN", "RIGHT", "period", "3")
    tuner.post(pygame.MOUSEBUTTONDOWN, pos=(640, 100), button=pygame.BUTTON_LEFT)
    assert demand(tuner)[0][1] == 0.3
