"""A trace tells the truth about a call, and changes nothing."""

import io
import json
import pdb
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from racer.api import CarFacts, Params, Signals
from racer.catalog.plugins.importer import PluginPackage
from racer.debugging.trace_text import command_texts, input_texts, result_text
from racer.debugging.tracer import MAX_LINES, TracedCall
from racer.debugging.values import as_json, describe, keep
from racer.race.ai.driver import AiDriver
from racer.session.debugger import Debugger
from racer.session.outputs import RaceOutputs

from support.builders import build, catalog, cli, cli_json, level, refused, ring, solo, write_plugin

HEAD = "from racer.api import DiffCommand, Differential\nOPEN = DiffCommand(lock=0.0, capacity_nm=0.0)\n"


def part_of(folder, code, **others):
    for name, text in {"diff": HEAD + dedent(code), **others}.items():
        (folder / f"{name}.py").write_text(dedent(text), encoding="utf-8")
    part = PluginPackage(folder).load("diff").Mine(Params({"gain": 2.0}), "center", CarFacts())
    part.reset()
    return part


def traced(part, **signals):
    call = TracedCall(part, "mine")
    call.run(Signals(**signals), 0.01)
    return call.trace


def results(trace):
    """Return the result beside each statement that ran, by the text of its first line."""
    return {each.source.lines[each.lines.start - 1].strip(): result_text(trace, each) for each in trace.steps}


def test_each_value_is_beside_the_line_that_set_it_in_any_file(tmp_path):
    code = """
    from .curve import squared
    class Mine(Differential):
        def reset(self):
            self.total = 0.0
        def update(self, signals, dt):
            y = signals.throttle * self.params.gain
            y = squared(
                y
            )
            if y > 9:
                y = 0.0
            elif y > 0.5:
                self.mode = "größer"; z = 3
            for wheel in range(3):
                self.total += 1
            return DiffCommand(lock=0.5, capacity_nm=100 * y)
    """
    trace = traced(part_of(tmp_path, code, curve="def squared(x):\n    return x * x\n"), throttle=0.75)
    assert results(trace) == {
        "def update(self, signals, dt):": "dt = 0.010",
        "y = signals.throttle * self.params.gain": "1.500",
        "y = squared(": "2.250",
        "def squared(x):": "x = 1.500",
        "return x * x": "2.250",
        "if y > 9:": "False",
        "elif y > 0.5:": "True",
        'self.mode = "größer"; z = 3': "self.mode = 'größer', z = 3",
        "for wheel in range(3):": "2",
        "self.total += 1": "3.000 ×3",
        "return DiffCommand(lock=0.5, capacity_nm=100 * y)": "",
    }
    assert input_texts(trace, list(trace.steps)[1]) == [
        "signals.throttle = 0.750",
        "self.params.gain = 2.000",
    ]
    assert command_texts(trace) == ["lock = 0.500", "capacity_nm = 225.0"]
    assert (trace.numbers()["y"], trace.numbers()["squared.x"], trace.variables["self.total"]) == (
        2.25,
        1.5,
        3,
    )


def test_showing_a_value_runs_none_of_the_parts_code(tmp_path):
    code = """
    calls = []
    class Sly(float):
        def __repr__(self): calls.append("repr")
        def __float__(self): calls.append("float")
        def __eq__(self, other): calls.append("eq")
        def __getattr__(self, name): calls.append("getattr")
    class Mine(Differential):
        @property
        def heat(self):
            calls.append("heat")
        def update(self, signals, dt):
            self.sly = sly = Sly(1)
            held = [sly, {"key": sly}]
            x = 1 or self.heat or sly.missing
            return OPEN
    """
    part = part_of(tmp_path, code)
    assert results(traced(part))['held = [sly, {"key": sly}]'] == "[?, {key: ?}]"
    assert type(part).update.__globals__["calls"] == []


def test_a_long_loop_runs_on_untraced_and_shows_no_stale_values(tmp_path):
    code = f"""
    class Mine(Differential):
        def update(self, signals, dt):
            for step in range({MAX_LINES}):
                self.last = step
            return OPEN
    """
    part = part_of(tmp_path, code)
    before = sys.gettrace()
    trace = traced(part)
    assert trace.is_cut and part.last == MAX_LINES - 1 and sys.gettrace() is before
    assert results(trace)["self.last = step"].startswith("×")


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text() | st.complex_numbers(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.integers(), inner),
    max_leaves=10,
)


@given(VALUES)
def test_any_value_has_a_printable_text_and_strict_json(value):
    assert "\n" not in describe(keep(value)) and "\x1b" not in describe(keep(value))
    json.dumps(as_json(keep(value)), allow_nan=False)


@pytest.mark.slow
@pytest.mark.parametrize("car", list(catalog().cars))
def test_tracing_every_part_changes_no_state_hash(car):
    hashes = []
    for debugger in (None, Debugger(condition="speed > 1000")):
        session = solo(level(route=ring()), AiDriver(), car=build(car=car))
        session.send_to(RaceOutputs(debugger=debugger))
        positions = list(session.race.player.vehicle.spec.parts)
        if debugger:
            debugger.watch(positions)
        for _ in range(90):
            session.step()
        hashes.append(session.state_hash())
    assert hashes[0] == hashes[1] and not session.race.faults
    assert all(debugger.logs[position].at(session.race.time).entry for position in positions)


def test_the_command_reports_the_last_tick_and_the_first_that_meets_a_condition(tmp_path):
    race = ["race", "--headless", "--free", "--at=3", "--telemetry", tmp_path / "t.csv"]
    report = cli_json(*race, "--trace=CENTER", "--break-when=speed > 5 and center.mode == 'throttle'")
    header, *_, before, last = (line.split(",") for line in (tmp_path / "t.csv").read_text().splitlines())
    speed = header.index("speed")
    assert float(before[speed]) <= 5 < float(last[speed])
    trace = report["trace"]
    assert (
        report["break"]["time"] == trace["time"] == pytest.approx(float(last[header.index("time")]), abs=1e-4)
    )
    assert trace["variables"]["lock"] == pytest.approx(float(last[header.index("center.lock")]), abs=1e-5)
    source = Path(trace["file"]).read_text(encoding="utf-8").splitlines()
    ran = "\n".join(source[line - 1] for line in trace["lines"])
    assert (
        "lock = clamp(y - x)" in ran
        and "released" not in ran
        and trace["variables"]["self.mode"] == "throttle"
    )
    assert cli_json(*race, "--break-when=speed > 500")["break"] is None


def test_centre_is_accepted_for_center():
    race = ["race", "--headless", "--free", "--at=1"]
    british, american = (
        cli_json(*race, f"--trace={word}", f"--break-when={word}.lock >= 0") for word in ("centre", "center")
    )
    assert british["trace"] == american["trace"]
    assert british["break"]["time"] == american["break"]["time"]


def test_a_rerun_is_traced_and_ends_at_its_condition(tmp_path):
    flags = ["--headless", "--trace=center", "--break-when=speed > 5"]
    live = cli_json("race", "--free", *flags)
    cli("race", "--headless", "--free", "--at=2", "--record", tmp_path / "r.replay")
    again = cli_json("rerun", tmp_path / "r.replay", *flags)
    assert (again["trace"], again["break"], again["diverges"]) == (live["trace"], live["break"], None)
    assert 0 <= again["to"] - again["break"]["time"] < 0.034


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--trace=centor", "did you mean 'center'"),
        ("--break-when=sped > 2", "did you mean 'speed'"),
        ("--break-when=speed = 2", "cannot read"),
        ("--break-when=speed", "not a comparison"),
        ("--break-when=", "cannot read"),
        ("--break-when=center.mode == 2", "is text"),
        ("--break-when=center.mode == released", "released"),
        ("--break-when=speed * 3.6 > 50", "is not a channel, a number or quoted text"),
        ("--break-when=open('made', 'w') == 1", "is not a channel"),
        ("--break-when=" + "(" * 400, "at most 300"),
    ],
)
def test_a_bad_flag_is_refused_and_runs_no_code(tmp_path, monkeypatch, flag, message):
    monkeypatch.chdir(tmp_path)
    assert message in refused("race", "--headless", "--free", flag) and not (tmp_path / "made").exists()


def run_racer(tmp_path, launcher, stdin=""):
    body = "x = signals.throttle\n        return DiffCommand(lock=0.25, capacity_nm=10)"
    folder = write_plugin(tmp_path / "plugins", body=body)
    flags = ["race", "--headless", "--free", "--at=0.05", "--fit=center=mine", "--trace=center", "--json"]
    command = [sys.executable, *launcher(folder), *flags, f"--plugins={folder.parent}"]
    return subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=120
    ).stdout


@pytest.mark.long
def test_coverage_still_sees_a_traced_part(tmp_path):
    output = run_racer(
        tmp_path, lambda folder: ["-m", "coverage", "run", f"--source={folder}", "-m", "racer"]
    )
    assert json.loads(output)["trace"]["lines"] == [6, 7]
    report = subprocess.run(
        [sys.executable, "-m", "coverage", "report"], capture_output=True, encoding="utf-8", cwd=tmp_path
    )
    assert "100%" in report.stdout.splitlines()[-1]


def test_pdb_still_stops_in_a_traced_part(tmp_path):
    code = """
    class Mine(Differential):
        def update(self, signals, dt):
            x = 21 * self.params.gain
            return OPEN
    """
    part = part_of(tmp_path, code)
    output = io.StringIO()
    debugger = pdb.Pdb(
        stdin=io.StringIO(f"b {tmp_path / 'diff.py'}:7\nc\np x + 1\nc\n"),
        stdout=output,
        nosigint=True,
        readrc=False,
    )
    before = sys.gettrace()
    try:
        trace = debugger.runcall(traced, part)
    finally:
        debugger.clear_all_breaks()
        sys.settrace(before)
    assert "43.0" in output.getvalue() and results(trace)["x = 21 * self.params.gain"] == "42.0"


def test_a_misspelt_signal_is_named_with_a_suggestion(tmp_path):
    write_plugin(tmp_path, body="return DiffCommand(lock=signals.stear, capacity_nm=0)")
    result = cli("race", "--headless", "--free", "--at=0", "--fit=center=mine", f"--plugins={tmp_path}")
    assert "there is no signal 'stear'; did you mean 'steer'?" in result.stderr


@pytest.mark.parametrize("line", ["exec('1 / 0')", "Settings().ratio = 2", "Settings(1, 2)"])
def test_a_fault_in_generated_code_is_located_at_the_line_that_ran_it(tmp_path, line):
    folder = write_plugin(tmp_path, body=line)
    with (folder / "diff.py").open("a", encoding="utf-8") as file:
        file.write(
            "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass Settings:\n    ratio: int = 1\n"
        )
    flags = "--headless", "--opponents=0", "--at=-2.9", "--fit=center=mine", "--plugins", folder
    (fault,) = cli_json("race", *flags)["faults"]
    assert (fault["file"], fault["line"]) == (str(folder / "diff.py"), 6)
