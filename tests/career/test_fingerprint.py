"""A record's key follows what a part does, and not how its files are written."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from racer.career.career import Career
from racer.career.records import Records
from racer.career.score_records import score_key
from racer.catalog.catalog import Catalog
from racer.catalog.fingerprint import HANDLING_VERSION, digest_of, part_fingerprint
from racer.catalog.plugins.syntax_tokens import syntax_tokens
from racer.catalog.resolve_car import configure_part, resolve_car
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from tools.handling_snapshot import SNAPSHOT, behaviour, changed_figures
from tools.releases.folder import RELEASES, ReleaseFolder

from support.builders import catalog, cli, write_plugin

ROOT = Path(__file__).parents[2]
RELEASE = ReleaseFolder(RELEASES / "c1d7a59")
same_handling = pytest.mark.skipif(HANDLING_VERSION != 2, reason="the release's records are outdated")
DIFF = '''import json
from pathlib import Path

from racer.api import DiffCommand, Differential

from .maps.gain import GAIN

HERE = Path(__file__).parent
LOG = HERE / "log.csv"


class Mine(Differential):
    """A differential."""

    def reset(self):
        from . import late

        self.table = json.loads((HERE / f"{self.position}_table.json").read_text())
        self.offset = late.OFFSET

    def update(self, signals, dt):
        with open(LOG, "a") as log:
            log.write("tick")
        return DiffCommand(lock=0.5, capacity_nm=GAIN * self.table[0] + self.offset)
'''
FILES = {
    "diff.py": DIFF,
    "maps/gain.py": "from ..base import BASE\nGAIN = 2 * BASE\n",
    "base.py": "BASE = 10\n",
    "late.py": "OFFSET = 1\n",
    "center_table.json": "[1]",
    "log.csv": "tick",
    "unused.py": "VALUE = 1\n",
    "test_mine.py": "def test(): assert 1\n",
    "README.md": "1",
    "run.csv": "1",
}


@pytest.fixture
def plugin(tmp_path):
    folder = write_plugin(tmp_path)
    (folder / "maps").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def fingerprint(folder):
    return part_fingerprint(configure_part(Catalog([folder], shipped_only=True).part("mine")))


def edit(file, before, after):
    assert before in file.read_text()
    file.write_text(file.read_text().replace(before, after))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("diff.py", "lock=0.5", "lock=0.6"),
        ("maps/gain.py", "2 *", "3 *"),
        ("base.py", "10", "11"),
        ("late.py", "1", "2"),
        ("center_table.json", "1", "2"),
    ],
)
def test_all_the_code_and_data_that_a_part_uses_count(plugin, name, before, after):
    original = fingerprint(plugin)
    edit(plugin / name, before, after)
    assert fingerprint(plugin) != original
    edit(plugin / name, after, before)
    assert fingerprint(plugin) == original


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("diff.py", "import json", "# A comment.\nimport json  # Another."),
        ("diff.py", "A differential.", "Other words."),
        ("diff.py", "(lock=0.5, ", "(\n            lock=0.50,\n            "),
        ("diff.py", '"log.csv"', "'log.csv'"),
        ("base.py", "BASE = 10", '"""A docstring."""\nBASE = (10)\n"""Another."""'),
        ("plugin.toml", 'name = "mine"', 'name = "mine"\ndescription = "New words."'),
        ("log.csv", "tick", "tick tick"),
        ("unused.py", "1", "2"),
        ("test_mine.py", "1", "2"),
        ("README.md", "1", "2"),
        ("run.csv", "1", "2"),
    ],
)
def test_words_layout_logs_and_unused_files_do_not(plugin, name, before, after):
    original = fingerprint(plugin)
    edit(plugin / name, before, after)
    assert fingerprint(plugin) == original


def test_the_folder_and_the_line_ends_do_not_count(plugin, tmp_path):
    moved = shutil.copytree(plugin, tmp_path / "élsewhere" / "other")
    (moved / "diff.py").write_bytes(b"\xef\xbb\xbf" + DIFF.replace("\n", "\r\n").encode())
    assert fingerprint(moved) == fingerprint(plugin)


def test_a_module_from_outside_the_plugin_counts(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_shared_gains.py").write_text("GAIN = 1\n")
    folder = write_plugin(
        tmp_path, body="import my_shared_gains; return DiffCommand(0, my_shared_gains.GAIN)"
    )
    original = fingerprint(folder)
    edit(tmp_path / "my_shared_gains.py", "1", "2")
    assert fingerprint(folder) != original


def test_the_module_that_builds_a_class_from_a_factory_counts(tmp_path):
    folder = write_plugin(tmp_path)
    factory = "def make(lock):\n    class Made(Differential):\n        LOCK = lock\n    return Made\n"
    (folder / "factory.py").write_text(f"from racer.api import Differential\n{factory}")
    (folder / "diff.py").write_text("from .factory import make\nMine = make(0.25)\n")
    original = fingerprint(folder)
    edit(folder / "diff.py", "0.25", "0.75")
    assert fingerprint(folder) != original


def test_the_fingerprint_is_that_of_the_version_which_runs(plugin):
    loaded = Catalog([plugin], shipped_only=True)
    original = part_fingerprint(configure_part(loaded.part("mine")))
    edit(plugin / "base.py", "10", "11 +")
    loaded.reload()
    assert loaded.faults and part_fingerprint(configure_part(loaded.part("mine"))) == original


def test_data_that_changes_under_a_loaded_part_matches_neither_version(plugin):
    part = configure_part(Catalog([plugin], shipped_only=True).part("mine"))
    original = part_fingerprint(part)
    edit(plugin / "center_table.json", "1", "22")
    assert part_fingerprint(part) not in (original, fingerprint(plugin))


SYNTAX = r"""
class A: ...
@decorated(key=1)
async def f(a, /, b: int = -1, *c, d=b"\xff", **e) -> "x":
    text = f"{a!r:>{b}.2f} é {{" "more" f"{c=}" + u"\U0001fae8"
    match a:
        case [1, *rest] | {"k": None, **rest} if rest: pass
    try: del a[1:2, ...]
    except* (A, B) as error: raise X from None
    with a as b, c: return lambda: [x async for x in y if (z := 1e-3j)]
"""


def test_the_tokens_of_some_code_are_the_same_in_every_python_version():
    assert digest_of(list(syntax_tokens(ast.parse(SYNTAX)))) == "4d06a3657622"


@given(st.lists(st.tuples(st.integers(0, 25), st.text("abc #'\"", max_size=8)), max_size=5))
def test_comments_and_reformatting_never_change_the_tokens(comments):
    lines = DIFF.split("\n")
    for line, text in comments:
        lines.insert(line, f"# {text}")
    expected = list(syntax_tokens(ast.parse(DIFF)))
    tree = ast.parse("\n".join(lines))
    assert list(syntax_tokens(tree)) == list(syntax_tokens(ast.parse(ast.unparse(tree)))) == expected


@pytest.mark.slow
def test_shipped_behaviour_changes_only_with_the_handling_version():
    recorded = json.loads(SNAPSHOT.read_text(encoding="utf-8"))
    advice = "raise HANDLING_VERSION if behaviour has changed, and then run tools/handling_snapshot.py"
    assert recorded["handling"] == HANDLING_VERSION, advice
    assert changed_figures(recorded["figures"], behaviour()) == [], advice
    assert {name.split(":")[0] for name in recorded["figures"]} >= set(catalog().parts) - {"open"}, advice


STILL_CURRENT = """
from racer.career.career import Career
from racer.career.scored_run import ScoredRun
from racer.catalog.catalog import Catalog
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
catalog = Catalog()
career = Career(catalog, print)
level = catalog.level("millpond")
config = RaceConfig(catalog=catalog, level=level, car="wrc", rules=Rules(1))
record = career.records.own(level, config.own_spec())
config = RaceConfig(catalog=catalog, level=level, car="classic", rules=Rules(1), mode="drift")
score = ScoredRun(config, config.start().race.player.vehicle, career.scores).record
print(catalog.part("drift").source, record.time, round(career.records.ghost(record).ends, 1), score.score)
"""


@pytest.mark.slow
@same_handling
def test_the_releases_record_and_score_outlive_a_comment_in_every_shipped_plugin(home, tmp_path):
    RELEASE.copy_home(home)
    game = tmp_path / "game"
    for name in ("racer", "plugins", "levels"):
        shutil.copytree(ROOT / name, game / name, ignore=shutil.ignore_patterns("_compiled", "clips"))
    for file in (game / "plugins").rglob("*"):
        if file.suffix in (".py", ".toml"):
            file.write_text(f"# A comment.\n{file.read_text(encoding='utf-8')}", encoding="utf-8")
    for _ in ("from format 1", "from the upgraded files"):
        done = subprocess.run(
            [sys.executable, "-c", STILL_CURRENT], cwd=game, env=os.environ, capture_output=True, text=True
        )
        assert done.stdout == f"{game / 'plugins/drift/plugin.toml'} 30.6393 30.7 6330.0\n", done.stderr
        assert (home / "records.toml").read_text().startswith("format = 2")


@same_handling
def test_every_record_of_the_release_stays_current_and_follows_behaviour_from_then_on(home):
    RELEASE.copy_home(home)
    before = Records(pytest.fail).stored
    Career(Catalog(), pytest.fail)
    parts = home / "plugins" / "my_plugin" / "parts.py"
    parts.write_text(f"# A comment.\n{parts.read_text()}")
    content = Catalog()
    records = Career(content, pytest.fail).records
    for old in before:
        level = content.level(old.level)
        record = records.own(level, resolve_car(content, old.car, level.main_surface), old.car_class)
        assert record == old.model_copy(update={"spec": record.spec}) and records.ghost(record)
    assert len(records.stored) == len(before) == 5


@same_handling
def test_a_record_that_was_outdated_in_the_release_does_not_become_current(home):
    RELEASE.copy_home(home)
    edit(home / "cars" / "my_rally.toml", "= 1280", "= 1300")
    content = Catalog()
    level = content.level("my_stage")
    car = resolve_car(content, "my_rally", level.main_surface)
    records = Career(content, pytest.fail).records
    assert records.own(level, car) is None and records.outdated(level, car).time == 3.4721


@same_handling
def test_a_car_that_is_only_named_by_its_path_keeps_its_record(home, tmp_path):
    RELEASE.copy_home(home)
    car = shutil.move(home / "cars" / "my_rally.toml", tmp_path)
    content = Catalog()
    level = content.level("my_stage")
    records = Career(content, pytest.fail).records
    assert records.own(level, resolve_car(content, car, level.main_surface)).time == 3.4721


def test_a_score_follows_the_helpers_of_its_mode(tmp_path):
    folder = write_plugin(tmp_path, slot="mode", body="from .points import POINTS")
    (folder / "points.py").write_text("POINTS = 1\n")

    def key():
        content = Catalog([folder])
        config = RaceConfig(
            catalog=content, level=content.level("millpond"), car="wrc", rules=Rules(1), mode="mine"
        )
        return score_key(config, config.own_spec(), "stock")

    original = key()
    edit(folder / "points.py", "POINTS = 1", "POINTS = 1  # each")
    assert key() == original
    edit(folder / "points.py", "1", "2")
    assert key() != original


def tune(*flags):
    result = cli("lab", "tune", "braking", "--speed", 10, "--trials", 2, "--jobs", 1, *flags)
    assert result.exit_code == 0, result.stderr
    return result.stderr


@pytest.mark.slow
def test_a_stored_search_resumes_after_a_comment_but_not_after_a_change_to_a_helper(plugin, tmp_path):
    (plugin / "diff.py").write_text(DIFF.replace('log.write("tick")', "pass"))
    flags = ["--plugins", plugin, "--fit", "center=mine", "--vary", "brakes", "--storage", tmp_path / "s.log"]
    assert "starting the search" in tune(*flags)
    edit(plugin / "diff.py", "import json", "import json  # A comment.")
    assert "continuing the search" in tune(*flags)
    edit(plugin / "base.py", "10", "20")
    assert "starting the search" in tune(*flags)


@same_handling
def test_the_releases_stored_search_resumes(home):
    RELEASE.copy_home(home)
    flags = ["--car", "my_rally", "--vary", "car.brake_bias=0.5:0.8", "--storage", home / "search.journal"]
    assert "continuing the search braking-distance_m-4a5a3004f8a1" in tune(*flags)


def plugin_with(tmp_path, code):
    folder = write_plugin(tmp_path / "plugins")
    start = "import os, sys\nfrom pathlib import Path\nHERE = Path(__file__).parent\n"
    (folder / "diff.py").write_text(f"{start}def use():\n    {code}\n{(folder / 'diff.py').read_text()}")
    return folder


def counts(folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("x = 1")
    original = fingerprint(folder)
    (folder / name).write_text("x = 22")
    return fingerprint(folder) != original


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("f = HERE / 'm.json'; f.exists() or f.write_text('1'); f.read_text()", "m.json"),
        ("f = HERE / 'm.json'; f.read_text(); f.with_suffix('.log').write_text('1')", "m.json"),
        ("d = HERE / 'data'; d.mkdir(); list(d.iterdir())", "data/m.json"),
        ("open(HERE / 'gains')", "gains"),
        ("open(HERE.parent / 'common.json')", "../common.json"),
        ("open(Path(__file__).resolve().parents[2] / 'maps' / f'{sys.x}.json')", "../../maps/m.json"),
        ("open(os.path.join(os.path.dirname(__file__), '..', 'maps', 'm'))", "../maps/m"),
        ("list((HERE.parent / 'maps').glob('*.csv'))", "../maps/m.csv"),
        ("sys.path.insert(0, str(HERE.parent / 'lib')); import lazy_helper", "../lib/lazy_helper.py"),
    ],
)
def test_a_file_counts_however_its_path_is_built(tmp_path, code, name):
    assert counts(plugin_with(tmp_path, code), name)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("f = HERE / 'log.csv'; f.exists() or print(f'{f}'); f.open('a')", "log.csv"),
        ("d = HERE / 'data'; open(d / 'm.json'); open(d / 'log.csv', 'w')", "data/log.csv"),
        ("f = HERE.parent / 'log.csv'; open(f, 'w')", "../log.csv"),
        ("open(HERE / 'settings.toml')", "../settings.toml"),
    ],
)
def test_a_file_that_is_only_written_or_only_shares_a_name_does_not(tmp_path, code, name):
    assert not counts(plugin_with(tmp_path, code), name)
