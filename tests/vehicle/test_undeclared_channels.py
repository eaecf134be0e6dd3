"""Channels that a part publishes with no entry in its manifest."""

import csv

import pytest

from racer.catalog.catalog import Catalog
from racer.catalog.setup_file import flags_setup
from racer.game.hud.drivetrain.part_gauges import channel_at, listed
from racer.race.rules import FREE_DRIVE
from racer.replay.replay_file import read_replay
from racer.session.debugger import Debugger
from racer.session.race_config import RaceConfig
from racer.testing import fit, rerun
from racer.vehicle.parts.slots import slot_at

from support.builders import catalog, cli, cli_json, level, ring, write_plugin

RING = level(route=ring(25.0))
OPEN = "\n        return DiffCommand(lock=0.0, capacity_nm=0.0)"
LATE = "if signals.speed > 2: self.publish(late=signals.speed)" + OPEN


def session_with(plugins, *fits, car="wrc"):
    parts = Catalog(plugins) if plugins else catalog()
    return RaceConfig(
        catalog=parts, level=RING, car=car, rules=FREE_DRIVE, setups=[flags_setup(fits)]
    ).start()


def frame_after(session, ticks):
    for _ in range(ticks):
        session.step()
    return session.race.frame(session.race.player)


def test_a_channel_first_published_mid_race_has_a_gauge_and_is_rewound(tmp_path):
    session = session_with([write_plugin(tmp_path, body=LATE)], "center=mine")
    start = session.keep_history().snapshots[0]
    frame = frame_after(session, 150)
    assert frame["center.late"] > 2
    assert channel_at({"center": listed(frame)["center"]}, (20, 30)) == "center.late"
    session.rewind_to(start)
    assert "center.late" not in frame_after(session, 1)
    assert frame_after(session, 149)["center.late"] == frame["center.late"]


def test_a_condition_can_be_set_while_the_parts_file_has_an_unclosed_bracket(tmp_path):
    plugin = write_plugin(tmp_path, body=LATE)
    session = session_with([plugin], "center=mine")
    debugger = Debugger()
    debugger.attach(session.race)
    (source,) = plugin.glob("*.py")
    source.write_text(source.read_text().replace("late=signals.speed)", "late=signals.speed"))
    debugger.set_condition("speed > 2")
    assert debugger.breakpoints.condition.holds(frame_after(session, 150))


def test_it_reaches_telemetry_replays_reruns_probe_and_the_lab(tmp_path):
    plugin = write_plugin(tmp_path, body=LATE)
    mine = ("--plugins", plugin, "--fit=center=mine")
    table, replay = tmp_path / "a.csv", tmp_path / "a.replay"
    cli_json("race", "--headless", "--free", "--at=2", *mine, "--telemetry", table, "--record", replay)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert rows[0]["center.late"] == "" and float(rows[-1]["center.late"]) > 2
    log = read_replay(replay).channel_logs[0]
    assert "center.late" in listed(log.frame(len(log) - 1))["center"]
    again = rerun(replay, start=1.5, plugin=plugin)
    assert again.diverges is None and again.frames[-1]["center.late"] > 2
    assert "late" in cli("probe", "mine", "--plugins", plugin, "--inputs", table).stdout
    assert "center.late (max)" in cli("lab", "run", "launch", *mine, "--metric=center.late:max").stdout


def test_other_parts_read_a_controllers_channel_by_id_and_position(tmp_path):
    boss = write_plugin(
        tmp_path, "boss", "self.publish(want=3); return ControllerCommand()", slot="controller"
    )
    read = "c = signals.channels; self.publish(got=dict(c)['boss.want'] + c['controller.want'])"
    session = session_with([boss, write_plugin(tmp_path, body=read + OPEN)], "controller=boss", "rear=mine")
    assert frame_after(session, 1)["rear.got"] == 6


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("self.publish(lock=1)", "every differential already reports 'lock'"),
        ("self.publish(mode=1)", "every differential already reports 'mode'"),
        ("self.publish(**{'a.b': 1})", "must be a letter and then"),
        ("self.publish(**{f'n{len(self.published)}': 1})", "'n32' is one too many"),
        ("self.publish(word='hot')", "must be a finite number"),
    ],
)
def test_a_bad_channel_is_a_fault(tmp_path, line, message):
    with pytest.raises(AssertionError, match=message):
        fit("mine", plugin=write_plugin(tmp_path, body=line + OPEN)).run()


def test_writing_to_published_cannot_replace_a_channel_of_the_game(tmp_path):
    session = session_with([write_plugin(tmp_path, body="self.published['lock'] = 9.0" + OPEN)], "rear=mine")
    assert frame_after(session, 2)["rear.lock"] == 0


@pytest.mark.parametrize("car", ["rally1", "electric", "hover"])
def test_every_name_that_the_game_reports_for_a_part_is_reserved(car):
    frame = frame_after(session_with([], car=car), 2)
    for name in frame:
        position, _, short = name.partition(".")
        if position in frame.parts and short.isidentifier() and short not in frame.parts[position].channels:
            assert short in slot_at(position).taken_names, name


@pytest.mark.parametrize(("slot", "result"), [("driver", "Controls()"), ("mode", "None")])
def test_a_driver_or_a_mode_needs_no_declaration(tmp_path, slot, result):
    plugin = write_plugin(tmp_path, body=f"self.publish(aim=2); return {result}", slot=slot)
    code = plugin / "diff.py"
    code.write_text(code.read_text().replace("signals, dt", "*given"))
    table = tmp_path / "a.csv"
    cli_json("race", "--headless", "--at=0.1", "--plugins", plugin, f"--{slot}=mine", "--telemetry", table)
    assert list(csv.DictReader(table.read_text().splitlines()))[-1][f"{slot}.aim"] == "2.0"


@pytest.mark.slow
def test_check_mentions_an_undeclared_channel_and_passes(tmp_path):
    more = "[parts.mine.channels.heat]\n[parts.mine.channels.wear]"
    plugin = write_plugin(tmp_path, body="self.publish(haet=1, wear=1, wears=2)" + OPEN, more=more)
    report = cli_json("check", plugin)
    misspelt, other = (warning["message"] for warning in report["warnings"])
    assert report["ok"] and "'haet'" in misspelt and "did you mean 'heat'" in misspelt
    assert "'wears'" in other and "did you mean" not in other
