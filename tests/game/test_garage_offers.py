"""The garage offers only controls that do something, and that the challenge or class allows."""

from dataclasses import replace

import pytest

from racer.api import POSITIONS
from racer.catalog.catalog import Catalog
from racer.catalog.saved_setups import save_setup
from racer.challenges.challenge import find_challenge
from racer.game.garage import offers, pages
from racer.game.garage.garage import Garage
from racer.game.garage.rows import Button, Choice, Slider
from racer.race.rules import FREE_DRIVE
from racer.session.live_tuning import LiveTuning
from racer.session.race_config import RaceConfig
from racer.session.regulations import CLASSES

from support.builders import catalog, cli, plain, write_plugin
from support.game_harness import display


def tuning_of(car="wrc", content=None, regulations=None):
    config = RaceConfig(catalog=content or catalog(), level=plain(), car=car, rules=FREE_DRIVE, opponents=0)
    return started(replace(config, regulations=regulations))


def challenge_tuning(name):
    return started(replace(find_challenge(catalog(), name).config(), level=plain(), driver=None, mode=None))


def started(config):
    tuning = LiveTuning(config)
    tuning.start()
    return tuning


def labels(tuning, position):
    garage = Garage(display(), tuning, None)
    garage.tab = position
    garage.refresh()
    return [row.label for row in garage.rows]


def try_every_offer(tuning):
    """Fit every part that is offered, and move every control. A refusal raises `InputError`."""
    garage = Garage(display(), tuning, None)
    for tab in garage.tabs[:-2]:
        garage.tab = tab
        garage.refresh()
        controls = [row for row in garage.rows if isinstance(row, Choice | Slider)]
        assert len(garage.rows) > 1 or controls
        for row in controls if tuning.config.regulations else ():
            row.key("right", False)
            tuning.load(None)
    positions = [*tuning.spec.parts, *offers.open_positions(tuning, "motor"), "controller", "controller2"]
    for position in positions:
        for part in offers.part_choices(tuning, position):
            if offers.allows(tuning, position):
                tuning.fit(position, part)
                tuning.slot.edits.clear()
        tuning.load(None)


@pytest.mark.parametrize("part", [part.id for part in catalog().parts.values() if "split" in part.params])
def test_a_torque_share_is_offered_at_the_centre_and_wherever_it_changes_the_clamp(part):
    tuning = tuning_of()
    for position in ("center", "front", "rear"):
        tuning.fit(position, part)
        capacities = set()
        for split in (0.5, 0.8):
            tuning.set(position, "split", split)
            tuning.start()
            race = tuning.session.race
            spares = race.frame(race.player).spares
            capacities.add(spares.ask(position, 0.5, throttle=1.0, input_torque=500.0).capacity_nm)
        matters = position == "center" or len(capacities) > 1
        assert ("Front torque share" in labels(tuning, position)) == matters


def test_a_setting_is_hidden_while_the_one_that_it_needs_is_off():
    tuning = tuning_of("prototype")
    assert "Slide angle" in labels(tuning, "center")
    tuning.set("center", "slide_detection", False)
    assert "Slide angle" not in labels(tuning, "center")


def test_shipped_settings_come_after_those_that_they_need():
    for part in catalog().parts.values():
        names = list(part.params)
        assert all(
            not param.needs or param.needs in names[: names.index(name)]
            for name, param in part.params.items()
        )


def test_a_car_is_offered_nothing_that_it_lacks_the_parts_for():
    assert "torque_vectoring" not in offers.part_choices(tuning_of(), "controller")
    electric = tuning_of("electric")
    assert "torque_vectoring" in offers.part_choices(electric, "controller")
    assert "motor" not in offers.open_positions(electric, "motor")
    assert "Final drive ratio" not in labels(electric, "car")


@pytest.mark.parametrize("car", catalog().cars)
def test_every_part_that_is_offered_can_be_fitted(car):
    try_every_offer(tuning_of(car))


def test_a_class_offers_only_what_it_allows():
    try_every_offer(tuning_of(regulations=CLASSES["open"]))
    try_every_offer(tuning_of("classic", regulations=CLASSES["open"]))
    stock = tuning_of(regulations=CLASSES["stock"])
    assert not any(offers.offers_position(stock, position) for position in POSITIONS)


@pytest.mark.parametrize("name", catalog().challenges)
def test_a_challenge_offers_all_that_it_frees_and_no_more(name):
    tuning = challenge_tuning(name)
    for owner in {free.partition(".")[0] for free in tuning.config.regulations.free}:
        assert owner not in tuning.spec.parts or offers.offers_position(tuning, owner)
    try_every_offer(tuning)


def test_a_challenge_offers_no_other_position_and_no_part_that_it_would_disqualify():
    tuning = challenge_tuning("no_clutch")
    assert offers.open_positions(tuning, "controller") == ["controller"]
    assert offers.part_choices(tuning, "controller") == ["none", "stability_control", "traction_control"]


def test_a_class_offers_only_the_setups_that_it_allows():
    save_setup("Light", "wrc", {"body": {"mass_kg": 900}}, [])
    save_setup("Spool", "wrc", {"parts": {"rear": {"part": "spool"}}}, [])
    rows = pages.setup_rows(tuning_of(regulations=CLASSES["open"]))
    assert [row.label for row in rows if isinstance(row, Button)] == ["Stock car", "Spool"]


PARAM = "[parts.mine.params.gain]\ndefault = 0.5\nmin = 0\nmax = 1\ndial = true\n"


def test_a_plugin_declares_where_a_setting_applies(tmp_path):
    tuning = tuning_of(content=Catalog([write_plugin(tmp_path, more=PARAM + 'positions = ["rear"]')]))
    for position in ("front", "rear"):
        tuning.fit(position, "mine")
        assert ("Gain" in labels(tuning, position)) == (position == "rear")
        assert (f"{position}.dial.gain" in tuning.session.race.player.vehicle.frame()) == (position == "rear")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (PARAM + 'positions = ["reer"]', "did you mean 'rear'"),
        (PARAM + 'needs = "gain"', "switch or number"),
        ('needs = "moter"', "did you mean 'motor'"),
        ('commands = ["torque_cat"]', "did you mean 'torque_cut'"),
    ],
)
def test_a_mistaken_condition_is_refused(tmp_path, more, words):
    assert words in cli("check", write_plugin(tmp_path, more=more)).output
