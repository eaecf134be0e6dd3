import pytest

from racer.catalog.catalog import Catalog

from support.builders import cli, cli_json, refused, write_plugin

SHORT = ("race", "--headless", "--opponents=0", "--at=1")
PARAM = "[parts.mine.params.gain]\ndefault = 2\nmin = 0\nmax = 5\n"


def test_the_shipped_plugins_load_cleanly():
    catalog = Catalog()
    assert catalog.faults == []
    assert all(param.help for part in catalog.parts.values() for param in part.params.values())


def test_plugins_load_from_home_and_from_the_flag_but_not_from_here(tmp_path, home, monkeypatch):
    write_plugin(home / "plugins", "at_home")
    monkeypatch.chdir(write_plugin(tmp_path / "plugins", "named"))
    assert "at_home" in Catalog().parts and "named" not in Catalog().parts
    for given in (tmp_path / "plugins", tmp_path / "plugins" / "named"):
        assert "named" in Catalog([given, home / "plugins"]).parts


def test_two_plugins_may_each_have_a_diff_py(tmp_path):
    for name, lock in (("one", 0.1), ("two", 0.2)):
        write_plugin(tmp_path, name, f"return DiffCommand(lock={lock}, capacity_nm=0)")
    assert [cli_json("probe", name, "--plugins", tmp_path)[0]["lock"] for name in ("one", "two")] == [
        0.1,
        0.2,
    ]


def test_a_duplicate_id_is_refused_naming_both_files(tmp_path, home):
    first = write_plugin(home / "plugins", "twin")
    more = '[parts.twin]\nslot = "differential"\nclass = "diff:Mine"'
    folder = write_plugin(tmp_path, "other", more=more)
    message = refused("list", "parts", "--plugins", folder)
    assert str(folder / "plugin.toml") in message and str(first) in message
    second = write_plugin(home / "plugins", "unlucky", more=more)
    catalog = Catalog()
    assert catalog.parts["twin"].source.parent == first
    assert str(first) in catalog.faults[0].message and str(second) in catalog.faults[0].file


@pytest.mark.parametrize(
    ("more", "line", "words"),
    [
        (PARAM.replace("= 2", "= 9"), 8, "9 is outside the range 0 to 5"),
        (PARAM.replace("max", "mxa"), 10, "did you mean 'max'?"),
        (PARAM.replace("max = 5", ""), 7, "a number needs min and max"),
        (PARAM + "[parts.mine.presets.a]\ngian = 1", 12, "did you mean 'gain'?"),
        (PARAM.replace("= 2", '= "../secret.csv"'), 8, "outside this file's folder"),
        (PARAM.replace("= 2", "= [[1, 1], [0, 1]]"), 8, "must rise"),
        ("[parts.mine.channels.lock]", 7, "already reports 'lock'"),
        ('positions = ["engine"]', 7, "unknown position 'engine'"),
    ],
)
def test_a_bad_manifest_is_reported_at_its_line(tmp_path, more, line, words):
    catalog = Catalog([write_plugin(tmp_path, more=more)])
    [fault] = catalog.faults
    assert words in fault.message and fault.line == line and fault.file.endswith("plugin.toml")
    assert "mine" not in catalog.parts and "open" in catalog.parts


@pytest.mark.parametrize(
    ("source", "words"),
    [("def (", "SyntaxError"), ("import nowhere", "nowhere"), ("raise SystemExit(3)", "SystemExit")],
)
def test_a_plugin_that_fails_to_import_is_skipped(tmp_path, source, words):
    folder = write_plugin(tmp_path)
    (folder / "diff.py").write_text(f"\n{source}\n")
    [fault] = cli_json(*SHORT, "--plugins", folder)["faults"]
    assert words in fault["message"] and (fault["file"], fault["line"]) == (str(folder / "diff.py"), 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("position", "slot", "body", "words"),
    [
        ("center", "differential", "return 1 / 0", "ZeroDivisionError"),
        ("center", "differential", "raise SystemExit", "SystemExit"),
        ("center", "differential", "return self.update(signals, dt)", "RecursionError"),
        ("center", "differential", "pass", "must return a DiffCommand, and returned None"),
        ("rear", "differential", "return DiffCommand(lock=0, capacity_nm=-1)", "capacity_nm is -1"),
        ("front", "differential", "return DiffCommand(lock=float('nan'), capacity_nm=1)", "lock is nan"),
        (
            "center",
            "differential",
            "return DiffCommand(lock=0, capacity_nm=float('inf'))",
            "capacity_nm is inf",
        ),
        ("center", "differential", "return DiffCommand(lock='1', capacity_nm=1)", "must be a number"),
        (
            "center",
            "differential",
            "self.publish(slip=1); return super().update(signals, dt)",
            "already reports 'slip'",
        ),
        ("center", "differential", "return self.params.gone", "plugin.toml declares no parameter 'gone'"),
        ("throttle", "throttle", "return 0.5", "returned a float"),
        (
            "engine",
            "engine",
            "return EngineCommand(full_torque_nm=1e9, closed_torque_nm=0)",
            "full_torque_nm",
        ),
        ("gearbox", "gearbox", "return GearCommand(gear=1, ratio=float('nan'))", "ratio is nan"),
    ],
)
def test_a_faulty_part_is_replaced_and_the_race_goes_on(tmp_path, position, slot, body, words):
    folder = write_plugin(tmp_path, body=body, slot=slot)
    (tmp_path / "short.toml").write_text("format = 1\n[route]\nclosed = false\npoints = [[0, 0], [40, 0]]")
    report = cli_json(
        *SHORT[:3], "--level", tmp_path / "short.toml", "--plugins", folder, f"--fit={position}=mine"
    )
    [fault] = report["faults"]
    assert words in fault["message"] and fault["part"] == "mine"
    assert fault["file"] == str(folder / "diff.py") and fault["line"] in (5, 6)
    assert report["results"][0]["finished"]


def test_what_a_plugin_prints_stays_out_of_the_json(tmp_path):
    folder = write_plugin(tmp_path, body="print('hello'); return super().update(signals, dt)")
    assert cli_json(*SHORT, "--plugins", folder, "--fit=center=mine")["faults"] == []


def test_one_bad_hook_does_not_stop_another(tmp_path):
    for name, body in (("bad", "1 / 0"), ("good", "print('heard', event.kind)")):
        folder = write_plugin(tmp_path, name, top='hooks = "hooks"')
        hook = f"from racer.api import hookimpl\n@hookimpl\ndef racer_race_event(event):\n    {body}\n"
        (folder / "hooks.py").write_text(hook)
    result = cli(*SHORT, "--plugins", tmp_path)
    assert result.exit_code == 0 and "heard start" in result.stderr
    assert "bad: ZeroDivisionError" in result.stderr and "hooks.py, line 4" in result.stderr


def test_a_misspelt_hook_is_reported(tmp_path):
    folder = write_plugin(tmp_path, top='hooks = "hooks"')
    (folder / "hooks.py").write_text(
        "from racer.api import hookimpl\n@hookimpl\ndef racer_race_evnt(event): ..."
    )
    assert "did you mean 'racer_race_event'" in Catalog([folder]).faults[0].message


@pytest.mark.slow
@pytest.mark.parametrize("number", ["np.float32(50)", "np.array(50.0)", "Decimal(50)", "50"])
def test_any_kind_of_number_will_do(tmp_path, number):
    def state(capacity):
        imports = "import numpy as np; from decimal import Decimal"
        folder = write_plugin(tmp_path, body=f"{imports}; return DiffCommand(lock=0, capacity_nm={capacity})")
        return cli_json(*SHORT, "--plugins", folder, "--fit=center=mine")["state_hash"]

    assert state(number) == state("50.0") != state("0.0")


def test_a_part_that_spoils_the_signals_cannot_stop_the_race(tmp_path):
    body = "signals.throttle = signals.brake = float('nan'); return super().update(signals, dt)"
    report = cli_json(*SHORT, "--plugins", write_plugin(tmp_path, body=body), "--fit=center=mine")
    assert report["faults"] and report["sim_seconds"] == 4


def test_a_misspelt_update_is_refused_at_its_line(tmp_path):
    folder = write_plugin(tmp_path)
    (folder / "diff.py").write_text((folder / "diff.py").read_text().replace("def update", "def updat"))
    [fault] = Catalog([folder]).faults
    assert "no method 'update'" in fault.message and (fault.file, fault.line) == (str(folder / "diff.py"), 5)


def test_asking_for_the_part_of_a_broken_plugin_gives_the_cause(tmp_path):
    message = refused("probe", "mine", "--plugins", write_plugin(tmp_path, body="return ("))
    assert "did not load" in message and "diff.py, line 6" in message
