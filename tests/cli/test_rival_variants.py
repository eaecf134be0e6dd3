"""`--rival` with a setup or a variant."""

import os

import pytest

from racer.catalog.catalog import Catalog
from racer.files.errors import InputError
from racer.race.results import results
from racer.replay.replay_file import read_replay, save_replay
from racer.session.hot_reload import HotReload
from racer.session.live_tuning import LiveTuning
from racer.session.race_request import RaceRequest

from support.builders import catalog, cli


def config_with(*rivals, content=None):
    request = RaceRequest(level="pine_hollow", car="wrc", rivals=rivals, opponents=len(rivals))
    return request.resolve(content or catalog())[1]


def test_variants_change_only_their_opponents_and_are_named_in_results_and_replays(tmp_path):
    session = config_with("rx", "center=viscous", "rx+car.mass_kg=1500").start()
    recorder = session.record()
    for _ in range(20):
        session.step()
    specs = {car.entry.variant: car.vehicle.spec for car in session.race.competitors}
    assert specs["center=viscous"].id == "wrc"
    assert specs["center=viscous"].parts["center"].spec.id == "viscous"
    assert specs["rx+car.mass_kg=1500"].body.mass_kg == 1500
    assert session.race.player.vehicle.spec.parts["center"].spec.id != "viscous"
    rows = [result.model_dump() for result in results(session.race)]
    assert {row["variant"] for row in rows if "variant" in row} == {"center=viscous", "rx+car.mass_kg=1500"}

    save_replay(recorder.replay(), tmp_path / "race.replay")
    entrants = read_replay(tmp_path / "race.replay").entrants
    assert "center=viscous" in [entrant.car_label for entrant in entrants]
    assert "variant" not in entrants[-1].model_dump()


def test_a_rivals_setup_is_reloaded_and_survives_a_restart(tmp_path):
    setup = tmp_path / "heavy.toml"
    setup.write_text("format = 1\n[body]\nbrake_bias = 0.5\n")
    tuning = LiveTuning(config_with(str(setup), content=Catalog()))
    session = tuning.start()
    reload = HotReload(tuning)
    assert session.watch().entrants[0].car_label == "heavy.toml"
    setup.write_text("format = 1\n[body]\nbrake_bias = 0.75\n")
    os.utime(setup, (1, 1))
    assert reload.poll()
    assert session.race.competitors[0].vehicle.spec.body.brake_bias == 0.75
    restarted = tuning.start().race.competitors[0]
    assert restarted.vehicle.spec.body.brake_bias == 0.75
    assert restarted.entry.variant == str(setup)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wrc+center=viscos", "rival 'wrc\\+center=viscos'.*viscous"),
        ("wrcc", "not a part or a car.*wrc"),
        ("driver=pursuit", "cannot choose their driver"),
        (" ", "a change is missing"),
    ],
)
def test_a_bad_variant_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        config_with(text).start()


def test_a_rival_that_gets_no_opponent_is_reported():
    rivals = ["--rival", "all", "--rival", "center=open"]
    result = cli("race", "--headless", "--at", -2.9, "--opponents", 1, *rivals)
    assert "so 'center=open' will not race" in result.stderr
