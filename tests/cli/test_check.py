import pytest

from racer.files.folders import shipped_folder

from support.builders import catalog, cli, cli_json, refused, write_plugin


@pytest.mark.long
def test_every_shipped_plugin_passes_with_its_cars():
    report = cli_json("check", shipped_folder("plugins"))
    assert report["warnings"] == []
    assert report["ok"] and {f"car {car}" for car in catalog().cars} <= set(report["checked"])


@pytest.mark.slow
def test_every_shipped_file_is_known_for_what_it_is_and_starts(monkeypatch):
    """tests/plugins/test_cars.py drives them."""
    monkeypatch.setattr("racer.check.content.TRIAL_S", 0)
    monkeypatch.setattr("racer.check.content.Catalog", lambda plugins: catalog())
    for kind, paths in (("level", catalog().levels), ("car", catalog().cars)):
        assert {cli_json("check", path)["kind"] for path in paths.values()} == {kind}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "more", "words"),
    [
        ("return DiffCommand(lock=0, capacity_nm=abs(1 / signals.speed))", "", "at rest"),
        ("return DiffCommand(lock=0, capacity_nm=signals.input_torque)", "", "input_torque=-5000"),
        ("return DiffCommand(lock=0, capacity_nm=signals.speed ** 0.5)", "", "speed=-25"),
        (
            "return DiffCommand(lock=0, capacity_nm=1 / self.params.k)",
            "[parts.mine.params.k]\ndefault=1\nmin=0\nmax=2",
            "k=0",
        ),
        ("return (", "", "diff.py, line 6"),
        ("pass", "descripton = ''", "did you mean 'description'? (%s, line 7)"),
    ],
)
def test_check_finds_the_case_that_breaks_a_part(tmp_path, body, more, words):
    folder = write_plugin(tmp_path, body=body, more=more)
    result = cli("check", folder)
    assert result.exit_code == 1 and words.replace("%s", str(folder / "plugin.toml")) in result.stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("format = 1\n[route\n", "not valid TOML"),
        ("format = 1\nlandscape = 'forrest'", "did you mean 'forest'"),
        ("format = 1\n[parts]\ncenter = 'wrc_activ'", "did you mean 'wrc_active'"),
        ("format = 1\ncar = 'rx'\n\n[body]\nbrake_bias = 3", "outside the range 0.2 to 0.95 (%s, line 5)"),
        ("format = 1\n[look]\n[parts]\ncenter = 'open'", "a car needs a part in engine"),
    ],
)
def test_check_exits_1_for_a_faulty_file(tmp_path, text, words):
    path = tmp_path / "thing.toml"
    path.write_text(text)
    result = cli("check", path)
    assert result.exit_code == 1 and words.replace("%s", str(path)) in result.stdout


def test_check_of_a_duplicate_is_a_fault_and_of_nothing_is_bad_usage(tmp_path, home):
    write_plugin(home / "plugins", "twin")
    more = '[parts.twin]\nslot = "differential"\nclass = "diff:Mine"'
    result = cli("check", write_plugin(tmp_path, "other", more=more))
    assert result.exit_code == 1 and "already taken" in result.stdout
    assert "no such file" in refused("check", tmp_path / "nowhere")
