"""Saving a file while the race runs."""

import shutil

import pygame
import pytest

from racer.api import Palette
from racer.catalog.catalog import Catalog
from racer.files.toml_document import TomlDocument
from racer.game.gfx.chores import Chores

from support.builders import catalog, write_plugin
from support.game_harness import RaceHarness, display

GAIN = "[parts.mine.params.gain]\ndefault = 0.25\nmin = 0\nmax = 1\n"
BODY = "return DiffCommand(lock=self.params.gain * 1, capacity_nm=0)"


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


@pytest.fixture
def folder(tmp_path):
    return write_plugin(tmp_path / "plugins", body=BODY, more=GAIN)


def driving(folder, **config):
    player = RaceHarness(catalog=Catalog([folder]), fits=["center=mine"], **config)
    player.send(pygame.KEYDOWN, "W")
    player.hold(3)
    return player


def lock_after_a_moment(player):
    return player.hold(0.5)[-1]["center.lock"]


def test_saved_code_and_manifests_take_effect_within_a_second(folder):
    player = driving(folder)
    assert lock_after_a_moment(player) == 0.25
    edit(folder / "diff.py", "* 1", "* 2")
    assert lock_after_a_moment(player) == 0.5
    edit(folder / "diff.py", "* 2", "* 3")  # The same size, within the same second.
    assert lock_after_a_moment(player) == 0.75
    edit(folder / "plugin.toml", "0.25", "0.1")
    assert lock_after_a_moment(player) == pytest.approx(0.3)
    assert player.screen.race.faults == []


def test_a_save_during_a_search_for_changes_is_applied_once(folder):
    hot_reload = driving(folder).screen.running.hot_reload
    for steps in range(1, 9):
        for _ in range(steps):
            hot_reload.find_changes()
        edit(folder / "diff.py", "* 1", "* 1 * 1.0")
        assert hot_reload.poll()
        while hot_reload.find_changes():
            pass
        assert not hot_reload.has_changes


@pytest.mark.parametrize("left", [False, True])
def test_a_waiting_chore_reloads_a_race_only_while_it_is_open(folder, monkeypatch, left):
    chores = Chores()
    monkeypatch.setattr(display(), "chores", chores)
    player = driving(folder)
    chores.deferred = True
    edit(folder / "diff.py", "* 1", "* 2")
    assert lock_after_a_moment(player) == 0.25
    loaded = player.app.catalog.parts["mine"]
    if left:
        player.app.close()
    # The search for changes takes a turn for every few plugins.
    for _ in range(5 + len(player.app.catalog.folders())):
        chores.run_next()
    if left:
        assert player.app.catalog.parts["mine"] is loaded
    else:
        assert lock_after_a_moment(player) == 0.5


@pytest.mark.slow
def test_a_reload_leaves_the_motion_untouched(folder, tmp_path):
    box = tmp_path / "plugins" / "box"
    shutil.copytree(catalog().parts["sequential"].source.parent, box)
    edit(box / "plugin.toml", "parts.sequential", "parts.box")

    def run(saving):
        player = RaceHarness(catalog=Catalog([folder.parent]), fits=["center=mine", "gearbox=box"])
        player.send(pygame.KEYDOWN, "W")
        player.hold(5.4)
        if saving:
            edit(folder / "diff.py", "* 1", "* 2")
            edit(box / "gearbox.py", '"auto"', '"new"')
        frame = player.hold(1)[-1]
        assert frame["gear"] > 3 and frame.labels["gearbox.mode"] == ("new" if saving else "auto")
        return [frame[name] for name in ("x", "y", "heading", "speed", "yaw_rate", "rpm", "gear")]

    assert run(saving=False) == run(saving=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "line", "words"),
    [
        ("diff.py", "* 1", "* (", 6, "SyntaxError"),
        ("diff.py", "from racer.api", "from racer.apy", 1, "ModuleNotFoundError"),
        ("diff.py", "* 1", "* nope", 6, "NameError"),
        ("diff.py", "params.gain", "params.gian", 6, "did you mean 'gain'"),
        ("diff.py", "* 1", "* float('nan')", 5, "lock is nan"),
        ("plugin.toml", "0.25", "7", 8, "outside the range 0 to 1"),
        ("plugin.toml", "0.25", "", 8, "not valid TOML"),
    ],
)
def test_a_broken_save_keeps_the_last_good_version_until_it_is_mended(folder, file, old, new, line, words):
    def red_pixels():
        player.screen.draw()
        race = player.screen.race_area
        banner = pygame.surfarray.array3d(display().snapshot())[race.left : race.right, 560 : race.bottom]
        return (banner == Palette.BAD).all(axis=2).sum()

    player, good = driving(folder), (folder / file).read_text()
    edit(folder / file, old, new)
    assert lock_after_a_moment(player) == 0.25
    [fault] = player.screen.race.open_faults
    assert (fault.file, fault.line) == (str(folder / file), line) and words in fault.message
    assert red_pixels() > 50
    (folder / file).write_text(good)
    edit(folder / "diff.py", "* 1", "* 2")
    assert lock_after_a_moment(player) == 0.5
    assert player.screen.race.open_faults == [] and red_pixels() == 0


def test_a_part_that_was_broken_from_the_start_comes_back_when_mended(folder):
    edit(folder / "diff.py", "* 1", "/ 0")
    player = driving(folder)
    assert player.hold(0.1)[-1].parts["center"].id == "stand-in"
    edit(folder / "diff.py", "/ 0", "* 2")
    assert lock_after_a_moment(player) == 0.5


def test_a_helper_module_and_a_new_channel_reload_too(folder):
    (folder / "maps.py").write_text("K = 1")
    edit(folder / "diff.py", "from racer.api import *", "from racer.api import *; from .maps import K")
    edit(folder / "diff.py", "* 1", "* K")
    player = driving(folder)
    (folder / "maps.py").write_text("K = 4")
    assert lock_after_a_moment(player) == 1
    edit(folder / "plugin.toml", "max = 1", "max = 1\n[parts.mine.channels.k]")
    edit(folder / "diff.py", "return", "self.publish(k=K); return")
    assert player.hold(0.5)[-1]["center.k"] == 4


def test_a_car_and_a_setup_reload_and_a_fixed_parameter_waits(tmp_path):
    car, setup = tmp_path / "car.toml", tmp_path / "setup.toml"
    shutil.copy(catalog().cars["wrc"], car)
    setup.write_text("format = 1\n[parts.center.params]\nmin_lock = 0.4\n")
    player = RaceHarness(car=str(car), setups=[TomlDocument.read(setup)], opponents=1)
    edit(car, "mass_kg = 1350", "mass_kg = 1000")
    edit(setup, "0.4", "0.6\nsplit = 0.1")
    frame = player.hold(0.5)[-1]
    assert (frame["center.lock"], frame["center.split"]) == (0.6, 0.37)
    assert [competitor.vehicle.body.mass for competitor in player.screen.race.competitors] == [1000, 1000]
    player.screen.draw()
    assert (
        "restart" in player.screen.run.hud.state.status
        and "center.split" in player.screen.run.hud.state.status
    )
    edit(car, "mass_kg = 1000", "mass_kg = 10")
    assert player.hold(0.5)[-1].car.mass_kg == 1000 and player.screen.race.open_faults[0].file == str(car)
    edit(car, "mass_kg = 10", "mass_kg = 1100")
    player.tap("BACKSPACE")
    assert player.hold(0.5)[-1]["center.split"] == 0.1


def test_a_saved_colour_repaints_the_car(tmp_path):
    def magenta_pixels():
        player.hold(0.5)
        player.screen.draw()
        red, green, blue = pygame.surfarray.array3d(display().snapshot()).astype(int).T
        return ((red - green > 120) & (blue - green > 120)).sum()

    car = tmp_path / "car.toml"
    shutil.copy(catalog().cars["wrc"], car)
    player = RaceHarness(car=str(car))
    assert magenta_pixels() == 0
    edit(car, "#f4f4f0", "#ff00ff")
    assert magenta_pixels() > 200


def test_a_plugin_made_during_the_race_can_be_fitted(home):
    player = RaceHarness(catalog=Catalog())
    write_plugin(home / "plugins")
    player.hold(0.5)
    player.screen.running.tuning.fit("rear", "mine")
    assert player.hold(0.1)[-1]["rear.lock"] == 0.25


def test_a_named_curve_file_is_watched_and_a_plugins_own_log_is_not(folder):
    edit(folder / "plugin.toml", "0.25", '"gain.csv"')
    edit(folder / "diff.py", "gain * 1", "gain(0)")
    (folder / "gain.csv").write_text("0,0.2\n1,1\n")
    player = driving(folder)
    (folder / "log.csv").write_text("1,2\n")
    assert not player.screen.running.hot_reload.poll()
    (folder / "gain.csv").write_text("0,0.6\n1,1\n")
    assert lock_after_a_moment(player) == 0.6


@pytest.mark.parametrize(
    ("slot", "command", "channel"),
    [
        ("controller", "ControllerCommand(torque_cut=0.25)", "torque_cut"),
        ("motor", "MotorCommand(torque_nm=0.25)", "torque_nm"),
    ],
)
def test_controllers_and_motors_reload_and_a_broken_save_keeps_the_version_before(
    tmp_path, slot, command, channel
):
    folder = write_plugin(tmp_path / "plugins", body=f"return {command}", slot=slot)
    player = RaceHarness(catalog=Catalog([folder]), fits=[f"{slot}=mine"])
    edit(folder / "diff.py", "0.25", "0.5")
    assert player.hold(0.6)[-1][f"{slot}.{channel}"] == 0.5
    edit(folder / "diff.py", "0.5", "1 / 0")
    assert player.hold(0.6)[-1][f"{slot}.{channel}"] == 0.5
    assert [fault.line for fault in player.screen.race.faults] == [6]


def test_a_plugin_or_a_setup_that_was_saved_in_the_menus_is_raced_as_it_is_now(folder, tmp_path):
    content, path = Catalog([folder]), tmp_path / "setup.toml"
    path.write_text("format = 1\nbody.mass_kg = 1000\n")
    setups = [TomlDocument.read(path)]
    edit(folder / "diff.py", "* 1", "* 2")
    edit(path, "1000", "1111")
    player = RaceHarness(catalog=content, fits=["center=mine"], setups=setups)
    assert lock_after_a_moment(player) == 0.5 and player.screen.player.vehicle.spec.body.mass_kg == 1111
