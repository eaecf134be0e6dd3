"""The manual's code runs, its references are fresh, and its links lead somewhere."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from racer import api
from racer.api.specs import RACE_SLOTS
from racer.catalog.plugins.hook_runner import HOOK_NAMES
from racer.cli.command_list import COMMANDS
from racer.game.preferences.settings import Settings
from racer.lab.experiment import MANOEUVRES
from racer.testing import drive, run_race
from racer.track.level_schema import LevelFile

from support.builders import catalog, cli, cli_json
from support.race_plugins import sprint, write_race_part

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = sorted(DOCS.rglob("*.md"))


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def test_the_tutorial_works_as_written(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, outputs = home / "plugins" / "slip_sense", []
    before_fix = []
    for file, kind, body in re.findall(
        r"(?:<!-- (?:file|edit): (\S+) -->\n)?```(\w+)\n(.*?)```", page("tutorial.md"), re.S
    ):
        if kind == "diff":
            flags = ["--headless", "--free", "--level=pine_hollow", "--fit=center=slip_sense", "--at=0.5"]
            before_fix.append(cli_json("race", *flags, "--trace=center")["trace"]["variables"])
            old, new = (line[1:] for line in body.splitlines())
            body = (folder / file).read_text(encoding="utf-8").replace(old, new)
        if file:
            assert (folder / file).exists()
            (folder / file).write_text(body, encoding="utf-8")
        for line in body.splitlines() if kind == "sh" else ():
            words = shlex.split(line)[1:]
            result = cli(
                *words, *(["--headless", "--at=1"] if "--free" in words and "--headless" not in words else [])
            )
            assert (result.exit_code, result.stderr) == (0, ""), line
            outputs.append(result.stdout)
    assert (
        re.search(r"lock +0.5\ncapacity_nm +150\n", "".join(outputs))
        and (tmp_path / "slip_sense.png").exists()
    )
    assert before_fix[0]["spin"] < -5 and before_fix[0]["self.lock"] < 0.05
    assert re.search(r"Stopped at .*abs\(signals.speed_difference\) +-> \d", "".join(outputs), re.S)
    tests = subprocess.run([sys.executable, "-m", "pytest", "-q", folder], capture_output=True, text=True)
    assert "2 passed" in tests.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("name", "kinds"), [("cars.md", ["setup", "car", "car"]), ("tracks.md", ["level"])])
def test_the_example_files_pass_check(tmp_path, name, kinds):
    examples = page(name).partition("### Your own tyres")[0]
    for kind, text in zip(kinds, re.findall(r"```toml\n(.*?)```", examples, re.S), strict=True):
        (tmp_path / "example.toml").write_text(text, encoding="utf-8")
        assert cli_json("check", tmp_path / "example.toml")["kind"] == kind


def test_the_generated_pages_are_fresh():
    for name, write in runpy.run_path(ROOT / "tools" / "reference.py")["PAGES"].items():
        assert page(f"reference/{name}") == write(), "run tools/reference.py"


def test_everything_public_is_documented():
    assert [
        name
        for name in [*api.__all__, *HOOK_NAMES]
        if not re.search(rf"(`|### ){name}\b", page("reference/api.md"))
    ] == []
    for part in catalog().parts.values():
        if part.slot in RACE_SLOTS:
            assert f"**`{part.id}`**" in page("plugins.md")
        else:
            assert f"(images/{part.id}.jpg)" in page("cars.md")
    assert [car for car in catalog().cars if f"`{car}`" not in page("cars.md")] == []
    assert [level for level in catalog().levels if f"`{level}`" not in page("tracks.md")] == []
    assert [command for command in COMMANDS if f"`racer {command}" not in page("commands.md")] == []


@pytest.mark.parametrize("car", ["wrc", "hover", "electric"])
def test_every_channel_is_documented(car):
    frame = drive(0.1, car=car)[-1]
    for name in set(frame) - set(frame.published):
        forms = [
            name,
            re.sub(r"^(center|front|rear)\.", "DIFF.", name),
            re.sub(r"^[fr][lr]\.", "WHEEL.", name),
            re.sub(r"^\w+\.dial\.\w+", "POSITION.dial.NAME", name),
            re.sub(r"^(motor|controller)\w*", lambda found: found[1].upper(), name),
        ]
        own = f"`{name.partition('.')[2]}`" in page("reference/parameters.md")
        assert own or any(
            f"`{re.sub(r'ray[0-9]+', 'rayN', form)}`" in page("reference/channels.md") for form in forms
        ), name


@pytest.mark.parametrize("path", [ROOT / "README.md", *PAGES], ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", path.read_text(encoding="utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in {
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            }


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [path.name for path in PAGES if f"({path.relative_to(ROOT).as_posix()})" not in readme] == []


def test_the_pages_that_the_source_names_exist():
    folders = ("racer", "plugins", "examples", "levels", "tools")
    sources = (p for name in folders for p in (ROOT / name).rglob("*") if p.suffix in (".py", ".toml"))
    named = {name for p in sources for name in re.findall(r"docs/[\w/-]+\.md", p.read_text(encoding="utf-8"))}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize(
    ("schema", "name"), [(Settings, "reference/settings.md"), (LevelFile, "reference/level-file.md")]
)
def test_every_key_is_documented(schema, name):
    assert [key for key in schema.model_fields if not re.search(rf"`\[*{key}]*`", page(name))] == []


def test_the_examples_of_drivers_and_modes_run(tmp_path):
    section = page("plugins.md").partition("## Drivers and modes")[2]
    driver, mode, test = re.findall(r"```python\n(.*?)```", section, re.S)
    for slot, source in (("driver", driver), ("mode", mode)):
        (write_race_part(tmp_path, slot, "") / "law.py").write_text(re.sub(r"class \w+", "class Law", source))
    run = run_race(driver="my_driver", mode="my_mode", level=sprint(tmp_path), plugin=tmp_path / "plugins")
    assert run.result["finished"] and run.hud.texts == ["Split: +0.00 s"]
    exec(test, scope := {})
    next(test for name, test in scope.items() if name.startswith("test_"))()


@pytest.mark.slow
def test_the_labs_page_names_every_metric_and_its_example_passes():
    lines = page("reference/manoeuvres.md").splitlines()
    for manoeuvre in MANOEUVRES.values():
        row = next(line for line in lines if line.startswith(f"| `{manoeuvre.name}` |"))
        assert row.endswith(f"| {', '.join(f'`{metric.name}`' for metric in manoeuvre.metrics)} |")
    exec(re.search(r"```python\n(.*?)```", page("lab.md"), re.S)[1], scope := {})
    next(test for name, test in scope.items() if name.startswith("test_"))()


@pytest.mark.slow
@pytest.mark.parametrize(
    "example", re.findall(r"```python\n(.*?)```", page("sim.md"), re.S), ids=lambda _: ""
)
def test_the_simulation_pages_examples_run(example):
    exec(example, scope := {})
    assert scope["sim"].frame["time"] > 0 and scope["sim"].faults == []
