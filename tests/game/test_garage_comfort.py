"""The garage's remembered tab, its labels, and the editing of a table's axes."""

from dataclasses import replace

import pytest

from racer.game.garage.rows import Label
from racer.game.input.presses import Press
from racer.session.regulations import CLASSES

from support.garage_harness import Tuner


def demand(tuner):
    return tuner.values("throttle")["demand"]


def test_the_tab_is_remembered_even_after_a_car_that_lacks_it(tuner):
    tuner.tap("TAB", "TAB")
    assert tuner.screen.garage.tab == "throttle"
    tuner.tap("TAB")
    hover = Tuner(car="hover")
    assert hover.garage.tab == hover.garage.tabs[0]
    hover.tap("TAB")
    assert Tuner().garage.tab == "throttle"


def test_a_label_never_takes_the_focus():
    tuner = Tuner(car="prototype")
    garage = tuner.garage
    tuner.tuning._config.regulations = replace(CLASSES["stock"], free=("center.min_lock",))
    garage.refresh()
    assert isinstance(garage.rows[0], Label)
    tuner.mouse(garage.rows[0], (50, 10))
    assert garage.focus == -1
    tuner.tap("DOWN")
    assert garage.focus == 1 and not isinstance(garage.rows[1], Label)
    tuner.tap("UP")
    assert garage.focus == -1


def test_an_axis_value_is_typed_and_reset(tuner):
    stock = demand(tuner)
    tuner.tap("RETURN", "RIGHT", "UP", "UP", "period", "3", "RETURN")
    assert demand(tuner).xs == (0, 0.3, 0.5, 0.75, 1) and demand(tuner).rows == stock.rows
    tuner.tap("INSERT")
    assert demand(tuner) == stock
    tuner.tap("DOWN", "LEFT", "LEFT", "5", "RETURN")
    assert demand(tuner).ys == (5, *stock.ys[1:])
    tuner.tap("DELETE")
    assert demand(tuner) == stock


@pytest.mark.slow
@pytest.mark.parametrize("keys", [["0"], ["period", "5"], ["minus", "1"], ["9"]])
def test_an_axis_value_out_of_order_is_refused(tuner, keys):
    stock = demand(tuner)
    tuner.tap("RETURN", "RIGHT", "UP", *keys, "RETURN")
    assert "above 0 and below 0.5" in tuner.garage.message and demand(tuner) == stock


def test_a_pad_nudges_an_axis_value_up_to_its_neighbour(tuner):
    for control in ("a", "dpad_up", "dpad_right", *["right_shoulder"] * 26):
        tuner.screen.handle_press(Press(control, 0))
    assert demand(tuner).xs[1] == 0.49 and "below 0.5" in tuner.garage.message


def test_a_second_click_selects_an_axis_value_for_the_buttons(tuner):
    stock = demand(tuner)
    row = tuner.garage.rows[tuner.garage.focus]
    for point in (row.grid.center(-1, 2), row.grid.center(-1, 2), row.button_center("Less")):
        tuner.mouse(tuner.garage.rows[tuner.garage.focus], point)
    assert demand(tuner).xs[2] == 0.49 and demand(tuner).rows == stock.rows
