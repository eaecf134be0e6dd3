"""A part that hangs, is slow or keeps growing does not take the game with it."""

import json
import subprocess
import sys
import time
import tracemalloc
from contextvars import copy_context
from types import SimpleNamespace

import pytest
import tomli_w

from racer.catalog.catalog import Catalog
from racer.files import hang_guard
from racer.files.hang_guard import stopping_hangs
from racer.race.ai.car_limits import limits_of, part_time_limit_s

from support.builders import cli, cli_json, refused, write_car, write_plugin
from support.game_harness import RaceHarness
from support.steady_clock import BUDGETED_MODULES

COMMAND = "return DiffCommand(lock=0.25, capacity_nm=10)"
RACE = ["race", "--headless", "--opponents=0", "--at=-2.9", "--fit=center=mine"]
LOGGING = f"self.log = getattr(self, 'log', []); self.log.append((signals.speed, dt)); {COMMAND}"

# A sleep can last any time on a busy machine, so this waits by the guard's own count. The limit is 15 polls.
SLOW_LIBRARY = """
import signal
from racer.files import hang_guard

def wait(polls):
    for _ in range(polls):
        signal.getsignal(hang_guard._SIGNAL).__self__._unanswered += 1
        signal.raise_signal(hang_guard._SIGNAL)

wait(30)
"""


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr(hang_guard, "POLL_S", 0.02)
    monkeypatch.setenv("RACER_HANG_SECONDS", "0.3")


@pytest.mark.slow
@pytest.mark.parametrize("platform", [sys.platform, "win32"])
@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True: clamp(1.0)",
        "while True: __import__('time').sleep(0.01)",
        "while True: exec('try: 1 / 0\\nexcept Exception: pass')",
    ],
)
def test_a_part_that_never_returns_is_a_fault_at_its_line(tmp_path, short_limit, monkeypatch, body, platform):
    monkeypatch.setattr(hang_guard, "sys", SimpleNamespace(**vars(sys) | {"platform": platform}))
    folder = write_plugin(tmp_path, body=body)
    (fault,) = cli_json(*RACE, "--plugins", folder)["faults"]
    assert (fault["file"], fault["line"]) == (str(folder / "diff.py"), 6)
    assert fault["message"] == "it hangs: update did not return within 0.3 s, and was stopped at this line"


def test_a_loop_that_is_stopped_between_two_lines_is_a_fault_at_the_first(tmp_path, short_limit):
    """The loop makes no call, so only its jump back can be interrupted, and that jump has no line."""
    body = "for n in range(10**18):\n            if n >= 0:\n                last = n"
    (fault,) = cli_json(*RACE, "--plugins", write_plugin(tmp_path, body=body))["faults"]
    assert "it hangs" in fault["message"] and fault["line"] == 8


@pytest.mark.slow
@pytest.mark.parametrize(
    "loop",
    [
        "while True:\n    try:\n        float('abc' * 99999)\n        break\n    except:\n        pass",
        "while True:\n    try:\n        __import__('time').sleep(0.5)\n    except:\n        continue",
        "while True:\n    try:\n        while True: pass\n    except:\n        pass",
    ],
)
def test_a_loop_that_catches_every_exception_is_stopped_too(tmp_path, short_limit, loop):
    folder = write_plugin(tmp_path, body=loop.replace("\n", "\n        "))
    (fault,) = cli_json(*RACE, "--plugins", folder)["faults"]
    assert "it hangs" in fault["message"] and 6 <= fault["line"] <= 11


@pytest.mark.slow
def test_time_that_windows_cannot_interrupt_counts_towards_the_limit(tmp_path, short_limit, monkeypatch):
    monkeypatch.setattr(hang_guard, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    folder = write_plugin(
        tmp_path, body=f"for _ in range(6): __import__('time').sleep(0.3)\n        {COMMAND}"
    )
    (fault,) = cli_json(*RACE, "--at=-2.99", "--plugins", folder)["faults"]
    assert "it hangs" in fault["message"]


@pytest.mark.skipif(sys.platform == "win32", reason="only a real signal ends a blocked call")
def test_a_part_that_blocks_is_stopped_too(tmp_path, short_limit):
    folder = write_plugin(tmp_path, body="__import__('queue').Queue().get()")
    assert cli_json(*RACE, "--plugins", folder)["faults"][0]["line"] == 6


@pytest.mark.slow
def test_a_plugin_that_hangs_as_it_loads_is_skipped_and_check_names_a_hang(tmp_path, short_limit):
    folder = write_plugin(tmp_path, body="while signals.speed > 80: pass\n        " + COMMAND)
    result = cli("check", folder, "--json")
    (fault,) = json.loads(result.stdout)["faults"]
    assert result.exit_code == 1 and "speed=90" in fault["message"] and fault["line"] == 6
    (folder / "diff.py").write_text("x = 1\nwhile x: pass\n")
    assert "diff.py, line 2" in refused(*RACE, "--plugins", folder)


def test_a_part_that_is_only_slow_or_imports_slowly_is_left_alone(tmp_path, short_limit, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_slow_library.py").write_text(SLOW_LIBRARY)
    body = f"import my_slow_library; self.mode or my_slow_library.wait(5); self.mode = 'slept'; {COMMAND}"
    folder = write_plugin(tmp_path, body=body)
    assert cli_json(*RACE, "--plugins", folder)["faults"] == []


@pytest.mark.slow
def test_a_part_may_wait_in_pdb_for_longer_than_the_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("RACER_HANG_SECONDS", "0.3")
    folder = write_plugin(
        tmp_path, body=f"globals().setdefault('SEEN', []) or breakpoint(); SEEN.append(1); {COMMAND}"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-m", "racer", *RACE, "--plugins", folder, "--json"], **pipes
    ) as game:
        said = b""
        while not said.endswith(b"(Pdb) ") and game.poll() is None:
            said += game.stderr.read(1)
        time.sleep(1.2)
        report, said = game.communicate(b"p dt * 120\nc\n")
    assert json.loads(report)["faults"] == [] and said.startswith(b"1.0")


def test_a_bad_limit_is_refused(monkeypatch):
    monkeypatch.setenv("RACER_HANG_SECONDS", "soon")
    assert "RACER_HANG_SECONDS: expected a number of seconds" in refused("list", "cars")


@pytest.mark.slow
def test_saving_a_hang_brings_the_last_version_back_in_every_car(tmp_path, home, short_limit):
    folder = write_plugin(tmp_path)
    car = write_car(home)
    parts = {"engine": "sine_engine", "throttle": "linear", "gearbox": "sequential", "center": "mine"}
    car.write_text(tomli_w.dumps({"format": 1, "parts": parts | {"front": "open", "rear": "open"}}))
    game = RaceHarness(catalog=Catalog([folder]), car="mine", opponents=3)
    with stopping_hangs():
        game.hold(0.1)
        write_plugin(tmp_path, body="while True: pass")
        assert game.hold(0.5)[-1]["center.lock"] == 0.25
    assert [(fault.line, fault.message[:8]) for fault in game.screen.race.faults] == [(6, "it hangs")]


def test_a_slow_part_slows_the_race_and_not_the_window(tmp_path, monkeypatch):
    for name in BUDGETED_MODULES:
        monkeypatch.setattr(f"{name}.perf_counter", time.perf_counter)
    body = f"import time; time.sleep(0.02); type(self).calls = getattr(self, 'calls', 0) + 1; {COMMAND}"
    game = RaceHarness(catalog=Catalog([write_plugin(tmp_path, body=body)]), fits=["center=mine"])
    game.app.tick_budget_s = 0.05
    part = game.screen.player.vehicle.hosts["center"].part
    game.tap("4")
    for _ in range(6):
        before = getattr(part, "calls", 0)
        game.app.update(0.1)
        game.app.draw()
        assert part.calls - before <= 3 + 5
    assert game.screen.run.hud.state.status.startswith("Running slow: a tick takes")
    assert "ms to update, which is too slow for this overlay" in game.screen.race.faults[0].message


def test_the_ai_does_not_stall_the_window_to_measure_a_slow_part(tmp_path, capsys):
    body = f"import time; time.sleep(0.02); type(self).calls = getattr(self, 'calls', 0) + 1; {COMMAND}"
    game = RaceHarness(catalog=Catalog([write_plugin(tmp_path, body=body)]), fits=["center=mine"])
    car = game.screen.player.vehicle
    context = copy_context()
    context.run(part_time_limit_s.set, 0.1)
    assert min(context.run(limits_of, car, 0.1).cornering) > 0
    assert car.hosts["center"].part.calls <= 6 and "mine is too slow to measure" in capsys.readouterr().err


def test_a_growing_list_costs_a_rewind_little_is_named_and_is_still_rewound(tmp_path, capsys):
    game = RaceHarness(catalog=Catalog([write_plugin(tmp_path, body=LOGGING)]), fits=["center=mine"])
    session = game.screen.run.session
    session.record()
    session.step()
    log = game.screen.player.vehicle.hosts["center"].part.log
    log += [(1.0, float(n)) for n in range(50_000)]
    tracemalloc.start()
    for _ in range(240):
        session.step()
    grown, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    # One copy of the list alone would be 400 kB, and there have been seven snapshots.
    assert grown < peak < 1_500_000
    assert "mine: self.log holds over 5,000 values" in capsys.readouterr().err
    session.rewind_to(session.history.snapshot_before(64))
    assert len(log) == 50_000 + 64 and not game.screen.race.faults


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slot", "body", "warned"),
    [
        ("differential", LOGGING, ["self.log grows"]),
        ("differential", LOGGING.replace("[]", "__import__('collections').deque(maxlen=9999)"), []),
        ("differential", LOGGING.replace("; return", "; del self.log[:-240]; return"), []),
        ("mode", "self.log = [*getattr(self, 'log', []), dt]", ["self.log grows"]),
    ],
)
def test_check_names_an_attribute_that_keeps_growing(tmp_path, slot, body, warned):
    report = cli_json("check", write_plugin(tmp_path, body=body, slot=slot))
    assert [(each["message"][:14], each["line"]) for each in report["warnings"]] == [(w, 6) for w in warned]
