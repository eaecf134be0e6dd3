"""What `tools/run.py` does differently on Windows and macOS, and what it installs."""

import site
import subprocess
import sys
import tomllib

import pytest

from tools import run


@pytest.mark.parametrize("packages", ["Lib/site-packages", "lib/python3.11/site-packages"])
def test_a_checkout_with_accents_is_on_the_import_path_in_any_locale(tmp_path, monkeypatch, packages):
    root = tmp_path / "Jeux vidéo Łódź"
    environment = root / ".venv"
    file = environment / packages / "_editable_impl_difflock.pth"
    file.parent.mkdir(parents=True)
    (root / "pyproject.toml").touch()
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "ENVIRONMENT", environment)
    monkeypatch.setattr(run, "PYTHON", environment / "python")
    monkeypatch.setattr(run, "STAMP", environment / "stamp")
    monkeypatch.setattr(run, "step", lambda command, failure: file.write_text(str(root), encoding="utf-8"))
    run.prepare(set())
    monkeypatch.setattr(sys, "path", list(sys.path))
    site.addsitedir(str(file.parent))
    assert file.read_bytes().isascii() and str(root) in sys.path


@pytest.mark.skipif(sys.platform == "win32", reason="Windows looks for Visual Studio")
@pytest.mark.parametrize(
    ("compiler", "xcode_status", "expected"),
    [("/usr/bin/clang", 2, False), ("/usr/bin/clang", 0, True), ("/opt/llvm/bin/clang", 2, True)],
)
def test_the_stub_of_clang_on_macos_is_not_a_compiler(monkeypatch, compiler, xcode_status, expected):
    def xcode_select(command, **options):
        assert command[0] == "xcode-select"
        return subprocess.CompletedProcess(command, xcode_status)

    monkeypatch.setenv("CC", "clang")
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(run.shutil, "which", lambda name: compiler)
    monkeypatch.setattr(subprocess, "run", xcode_select)
    assert run.has_compiler() == expected


@pytest.mark.parametrize(
    ("platform", "installed", "expected"),
    [("win32", {"py": "py.exe"}, "py"), ("win32", {}, "python"), ("darwin", {"py": "py"}, "python3")],
)
def test_commands_to_copy_start_with_a_python_that_exists(monkeypatch, platform, installed, expected):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(run.shutil, "which", installed.get)
    assert run.python_command() == expected


def test_every_font_ships_with_its_licence():
    project = tomllib.loads((run.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    licences = [path for pattern in project["license-files"] for path in run.ROOT.glob(pattern)]
    families = {font.name.partition("-")[0] for font in (run.ROOT / "racer").rglob("*.ttf")}
    assert families == {"FjallaOne", "Inconsolata", "Roboto"}
    assert families <= {path.name.partition("-")[0] for path in licences}
