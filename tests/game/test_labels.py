"""Labels, units and warning levels, from a manifest to the garage, the gauges and a replay."""

import pytest

from racer.api import Palette, ParamSpec
from racer.catalog.catalog import Catalog
from racer.catalog.param_display import param_label, param_unit
from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain import part_gauges
from racer.replay.channel_log import ChannelLog, Layout

from support.builders import write_plugin
from support.game_harness import RaceHarness

MORE = """
[parts.mine.params.level]
default = 0.5
min = 0.0
max = 1.0
step = 0.5
dial = true
label = "bite"
value_labels = ["soft", "medium", "hard"]
[parts.mine.params.map_id]
default = "a"
choices = ["a", "b"]
value_labels = ["wet", "dry"]
[parts.mine.params.oil_mass_kg]
default = 2.0
min = 1.0
max = 3.0
[parts.mine.channels.heat]
max = 200.0
warn_above = 130.0
"""
BODY = (
    "self.mode = 'hot'; self.publish(heat=100 + 50 * (self.params.map_id == 'b')); "
    "return DiffCommand(lock=0, capacity_nm=0)"
)


@pytest.mark.parametrize(
    ("name", "unit", "shown"),
    [
        ("yaw_inertia_kg_m2", None, ("yaw inertia", "kg·m²")),
        ("slip_rad_s", None, ("slip", "rad/s")),
        ("idle_rpm", None, ("idle revs", "rpm")),
        ("gain", None, ("gain", "")),
        ("term_n", "", ("term n", "")),
    ],
)
def test_words_and_a_unit_come_from_a_name(name, unit, shown):
    param = ParamSpec(kind="number", default=0.0, unit=unit)
    assert (param_label(name, param), param_unit(name, param)) == shown


def gauge_texts(frame):
    """The colour of each text on the gauges' panel."""
    groups, texts = part_gauges.listed(frame), {}
    panel = Panel(*part_gauges.size(groups), 1.0)
    panel.text = lambda at, text, color=Palette.TEXT, size=13, align="left": texts.update({text: color})
    part_gauges.draw_gauges(panel, frame, groups, "Z/X")
    return texts


def test_the_garage_the_gauges_and_a_replay_show_labels_and_warnings(tmp_path):
    game = RaceHarness(catalog=Catalog([write_plugin(tmp_path, body=BODY, more=MORE)]), fits=["center=mine"])
    assert gauge_texts(game.hold(0.1)[-1])["100"] == Palette.TEXT
    game.tap("TAB")
    rows = {row.label: row for row in game.screen.garage.rows}
    assert (rows["Bite"].text, rows["Map id"].value, rows["Oil mass"].text) == ("medium (0.5)", "wet", "2 kg")
    assert rows["Oil mass"].flag == "--set center.oil_mass_kg=2"
    rows["Map id"].key("right", False)
    frame = game.hold(0.1)[-1]
    texts = gauge_texts(frame)
    assert {"CENTRE", "mine", "hot", "Z/X bite", "medium"} <= set(texts) and "ENGINE" not in texts
    assert texts["150"] == texts["heat"] == Palette.BAD
    log = ChannelLog.of([frame])
    log.layouts = [Layout.model_validate_json(layout.model_dump_json()) for layout in log.layouts]
    assert gauge_texts(log.frame(0)) == texts
    assert next(iter(part_gauges.listed(frame)["center"])) == "center.dial.level"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"medium", ', "", "expected 3 labels, one for each step from 0 to 1, not 2"),
        ("step = 0.5", "step = 0.3", "needs a step that leads exactly from min to max"),
        ('"dry"', '"wet"', "each label must be different"),
        ("130.0", "230.0", "warn_above: 230 is outside the gauge, 0 to 200"),
    ],
)
def test_labels_and_levels_that_do_not_fit_are_refused(tmp_path, old, new, words):
    folder = write_plugin(tmp_path, more=MORE.replace(old, new))
    assert words in " ".join(map(str, Catalog([folder]).faults))
