"""`racer pack`, `install`, `uninstall` and `list plugins`."""

import shutil
import stat
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from racer.catalog.catalog import Catalog
from racer.catalog.plugins import plugin_files
from tools.releases.folder import RELEASES, ReleaseFolder

from support.builders import cli, cli_json, disk_full, refused, write_car, write_level, write_plugin

MANIFEST = 'format = 1\nname = "mine"\n'


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def tree(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_plugin_is_packed_installed_raced_and_uninstalled(tmp_path, home):
    folder = write_plugin(tmp_path, top='version = "1.2"\nauthor = "Zoë"\nrequires = ["difflock>=0.1"]')
    write_car(folder, "my_car")
    write_level(folder)
    wanted = sorted(tree(folder))
    for litter in (".git/config", "__pycache__/diff.pyc", ".env", "build/lib/diff.py", "env/pyvenv.cfg"):
        (folder / litter).parent.mkdir(parents=True, exist_ok=True)
        (folder / litter).write_text("x")
    first, second = (cli_json("pack", folder, "-o", folder / name) for name in ("a.zip", "b.zip"))
    assert first["files"] == second["files"] == wanted
    assert (folder / "a.zip").read_bytes() == (folder / "b.zip").read_bytes()

    assert "trusted code" in cli("install", folder / "a.zip").stdout
    row = cli_json("list", "plugins")[-1]
    assert [row[key] for key in ("id", "version", "author", "origin", "cars")] == [
        *("mine", "1.2", "Zoë", "user", ["my_car"])
    ]
    race = ("race", "--headless", "--opponents=0", "--at=-2.5", "--level=sprint", "--car=my_car")
    assert cli_json(*race, "--fit=center=mine")["faults"] == []
    assert cli_json("uninstall", "Mine")["kept"] is None
    assert list((home / "plugins").iterdir()) == []


def test_installing_runs_no_code_and_packing_refuses_what_does_not_load(tmp_path):
    folder = write_plugin(tmp_path)
    (folder / "diff.py").write_text(f"open({str(tmp_path / 'ran')!a}, 'w').close()\n1 / 0")
    assert "trusted code" in cli_json("install", folder)["notice"]
    assert cli_json("install", folder, "--replace")["replaced"] and cli_json("uninstall", "mine")
    assert not (tmp_path / "ran").exists()
    message = refused("pack", folder, "-o", tmp_path / "out.zip")
    assert "ZeroDivisionError" in message and f"{folder / 'diff.py'}, line 2" in message
    assert not (tmp_path / "out.zip").exists()


def test_packing_refuses_a_car_that_needs_an_undeclared_plugin_and_spares_other_files(tmp_path, home):
    write_plugin(home / "plugins", "other")
    car = write_car(folder := write_plugin(tmp_path), "my_car")
    car.write_text(
        'format = 1\n[parts]\nengine = "sine_engine"\nthrottle = "linear"\n'
        'gearbox = "sequential"\nrear = "other"'
    )
    assert "unknown part 'other'" in refused("pack", folder, "-o", tmp_path / "out.zip")
    write_plugin(tmp_path, top='requires = ["other"]')
    assert cli_json("pack", folder, "-o", tmp_path / "out.zip")["id"] == "mine"
    assert "must end in .zip" in refused("pack", folder, "-o", folder / "notes.txt")
    assert "not a packed plugin" in refused("pack", folder, "-o", write_zip(tmp_path / "tax.zip", {"a": "b"}))


@pytest.mark.parametrize("top", ["", "repo-main/", "repo-main/mine/", "./mine/", "Repo\\Mine\\"])
def test_a_zip_may_be_as_github_macos_or_windows_made_it(tmp_path, home, top):
    car = write_car(tmp_path).read_bytes()
    files = {f"{top}Plugin.TOML": "\ufeff" + MANIFEST.replace("\n", "\r\n"), f"{top}Cars\\Mine.toml": car}
    litter = {"__MACOSX/plugin.toml": "x", f"{top}._Plugin.TOML": "x", f"{top}.installed.json": "x"}
    cli_json("install", write_zip(tmp_path / "Mine.ZIP", files | litter))
    assert sorted(tree(home / "plugins" / "mine")) == [".installed.json", "Cars/Mine.toml", "Plugin.TOML"]
    catalog = Catalog()
    assert "mine" in catalog.cars and catalog.faults == []


def link_entry():
    entry = zipfile.ZipInfo("link")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../out.py": ""}, "leads outside"),
        ({"a\\..\\..\\out.py": ""}, "leads outside"),
        ({"{tmp}/out.py": ""}, "leads outside"),
        ({"C:out.py": ""}, "leads outside"),
        ({link_entry(): ".."}, "is a link"),
        ({"cars/AUX.toml": ""}, "not a name that every system allows"),
        ({"diff.py:stream": ""}, "not a name that every system allows"),
        ({"a.py": "", "A.py": ""}, "same file on Windows"),
        ({"a": "", "a/b": ""}, "same file on Windows"),
        ({"a.py": "", "./a.py": ""}, "twice"),
        ({"a/" * 101 + "b": ""}, "limit of 200"),
        ({f"{n}.txt": "" for n in range(5)}, "limit of 5 files"),
        ({"big": bytes(1_000_000)}, "limit of 1 MB"),
        ({"plugin.toml": 'format = 1\nname = ".."'}, "cannot name a folder"),
        ({"plugin.toml": 'format = 1\nname = "NUL"'}, "cannot name a folder"),
        ({"plugin.toml": MANIFEST + 'version = "new"'}, "line 3: version: expected a version"),
        ({"plugin.toml": MANIFEST + 'requires = ["difflock>=99"]'}, "update the game"),
    ],
)
def test_a_bad_zip_is_refused_and_nothing_is_written(tmp_path, monkeypatch, files, words):
    monkeypatch.setattr(plugin_files, "MAX_FILES", 5)
    monkeypatch.setattr(plugin_files, "MAX_BYTES", 1_000_000)
    files = {k.format(tmp=tmp_path) if isinstance(k, str) else k: data for k, data in files.items()}
    path = write_zip(tmp_path / "bad.zip", {"plugin.toml": MANIFEST} | files)
    assert words in refused("install", path)
    assert list(tmp_path.iterdir()) == [path]


def test_an_id_that_the_user_already_has_is_refused(tmp_path, home):
    write_car(home)
    path = write_zip(tmp_path / "a.zip", {"plugin.toml": MANIFEST, "cars/MINE.toml": ""})
    assert "the car id 'mine' is already taken" in refused("install", path)


def test_what_is_not_one_whole_plugin_is_refused(tmp_path):
    path = tmp_path / "a.zip"
    assert "no such file" in refused("install", path)
    assert "no plugin.toml" in refused("install", write_zip(path, {"a.py": ""}))
    assert "2 plugins" in refused("install", write_zip(path, {"a/plugin.toml": "", "b/plugin.toml": ""}))
    whole = write_zip(path, {"plugin.toml": MANIFEST}).read_bytes()
    path.write_bytes(whole[:45] + b"??" + whole[47:])
    assert "damaged" in refused("install", path)
    path.write_bytes(whole[:60])
    assert "only part of one" in refused("install", path)


def test_a_name_that_is_a_path_stays_in_the_plugin_folder(tmp_path, home):
    path = write_zip(tmp_path / "a.zip", {"plugin.toml": 'format = 1\nname = "../../Up 50/50"'})
    assert cli_json("install", path)["folder"] == str(home / "plugins" / "up_50_50")
    for name in ("..", "../plugins/up_50_50", "", "."):
        assert "unknown installed plugin" in refused("uninstall", name)
    assert "comes with the game" in refused("uninstall", "hover")


def test_replacing_is_asked_for_and_keeps_the_users_work(tmp_path, home):
    source, installed = write_plugin(tmp_path), home / "plugins" / "mine"
    own = write_plugin(home / "plugins", body="return 'my own'").rename(home / "plugins" / "renamed")
    written = tree(own)
    assert "--replace" in refused("install", source) and tree(own) == written
    assert tree(Path(cli_json("install", source, "--replace")["kept"])) == written and not own.exists()
    assert cli_json("install", source, "--replace")["kept"] is None
    assert "itself" in refused("install", installed, "--replace")
    for name in ("diff.py", "notes.txt"):
        (installed / name).write_text("my work")
        assert (Path(cli_json("uninstall", "mine")["kept"]) / name).read_text() == "my work"
        assert "mine" not in (catalog := Catalog()).parts and catalog.faults == []
        cli_json("install", source)


def test_a_link_is_removed_and_never_followed(tmp_path, home):
    with suppress(OSError):
        (tmp_path / "probe").symlink_to("anything")
    if not (tmp_path / "probe").is_symlink():
        pytest.skip("Windows lets only some users make links, and Wine 8 none")
    source, link = write_plugin(tmp_path), home / "plugins" / "mine"
    cli_json("install", source)
    work = Path(shutil.move(link, tmp_path / "work"))
    before = tree(work)
    for command in (("uninstall", "mine"), ("install", source, "--replace")):
        link.symlink_to(work)
        cli_json(*command)
        assert tree(work) == before and not link.is_symlink()
    (source / "secret").symlink_to(work / "diff.py")
    assert "is a link" in refused("pack", source, "-o", tmp_path / "a.zip")


def test_a_failed_install_leaves_the_old_plugin_whole(tmp_path, home, monkeypatch):
    cli_json("install", write_plugin(tmp_path))
    before, newer = tree(home), write_plugin(tmp_path, top='version = "2"')
    with disk_full():
        assert "No plugin was changed" in refused("install", newer, "--replace")
    rename = Path.rename
    monkeypatch.setattr(
        Path, "rename", lambda old, new: rename(old / "gone" if old.name == "new" else old, new)
    )
    assert "No plugin was changed" in refused("install", newer, "--replace")
    assert tree(home) == before


def test_installing_displaces_nothing_of_the_users_and_uninstalling_names_what_it_breaks(tmp_path, home):
    write_car(home)
    write_car(folder := write_plugin(tmp_path, "clash"))
    assert str(home / "cars" / "mine.toml") in refused("install", folder)
    needy = write_plugin(tmp_path, "needy", top='requires = ["base"]')
    assert "racer install" in refused("install", needy)
    cli_json("install", write_plugin(tmp_path, "base"))
    cli_json("install", needy)
    assert "needy will not load" in cli_json("uninstall", "base")["notes"][0]
    assert cli_json("list", "plugins")[-1]["status"] == "broken"


@pytest.mark.parametrize(
    "litter", ["Icon\r", "diff.py:Zone.Identifier", "diff.py\uf03aZone.Identifier", "cars/Icon\r"]
)
def test_what_macos_and_windows_add_to_a_zip_is_skipped(tmp_path, home, litter):
    cli_json("install", write_zip(tmp_path / "a.zip", {"mine/plugin.toml": MANIFEST, f"mine/{litter}": "x"}))
    assert sorted(tree(home / "plugins" / "mine")) == [".installed.json", "plugin.toml"]


def test_two_plugins_at_different_depths_are_refused_but_a_builds_copy_is_no_second_plugin(tmp_path):
    files = {"repo/mine/plugin.toml": MANIFEST, "repo/build/lib/mine/plugin.toml": MANIFEST}
    other = {"repo/extras/other/plugin.toml": MANIFEST.replace("mine", "other")}
    assert "it holds 2 plugins" in refused("install", write_zip(tmp_path / "two.zip", files | other))
    assert cli_json("install", write_zip(tmp_path / "one.zip", files))["id"] == "mine"


def test_a_plugin_inside_another_is_named_as_not_installed(tmp_path):
    files = {"plugin.toml": MANIFEST, "extra/plugin.toml": MANIFEST.replace("mine", "other")}
    result = cli("install", write_zip(tmp_path / "nested.zip", files))
    assert result.exit_code == 0 and "'extra' is a second plugin" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("renames", "version"), [(0, "1"), (1, "2"), (2, "2")])
def test_what_a_killed_install_left_is_cleared_and_one_whole_copy_remains(tmp_path, home, renames, version):
    cli_json("install", write_plugin(tmp_path, top='version = "1"'))
    dying = f"""
import os, pathlib, sys
from racer.catalog.plugins.installer import install
real, done = pathlib.Path.rename, []
def rename(path, target):
    if len(done) < {renames}:
        done.append(real(path, target))
    if len(done) == {renames}:
        os._exit(9)
    return done[-1]
pathlib.Path.rename = rename
install(pathlib.Path(sys.argv[1]), True)
"""
    assert subprocess.call([sys.executable, "-c", dying, write_plugin(tmp_path, top='version = "2"')]) == 9
    assert list((home / "plugins").glob(".installing-*"))
    assert cli_json("list", "plugins")[-1]["version"] == version
    assert [path.name for path in (home / "plugins").iterdir()] == ["mine"]


def test_a_challenges_medal_outlives_a_change_of_its_plugins_folder(home, tmp_path):
    ReleaseFolder(RELEASES / "c1d7a59").copy_home(home)
    update = shutil.copytree(home / "plugins" / "puzzles-main", tmp_path / "puzzles-2.0")
    assert cli_json("install", update, "--replace")["folder"].endswith("puzzle_pack")
    assert {row["id"]: row["medal"] for row in cli_json("list", "challenges")}["mud_bath"] == "silver"
