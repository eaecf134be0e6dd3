"""The choice between a build and the source, a build that fails, and the rules for compiled modules."""

import ast
import os
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

from racer.compiled import MODULES, SOURCE_PACKAGES, SWITCH

ROOT = Path(__file__).parents[2]
ASK = "import racer.compiled as c; print(c.is_compiled(), c.build_folder())"


@pytest.fixture
def checkout(tmp_path):
    """A copy of all that a build reads."""
    skipped = shutil.ignore_patterns("_compiled", "__pycache__", "game")
    shutil.copytree(ROOT / "racer", tmp_path / "racer", ignore=skipped)
    shutil.copytree(ROOT / "tools" / "compiling", tmp_path / "tools" / "compiling", ignore=skipped)
    for name in ("compile.py", "run.py"):
        shutil.copy(ROOT / "tools" / name, tmp_path / "tools")
    return tmp_path


def python(checkout, *arguments, **env):
    env = os.environ | {"PYTHONPATH": str(checkout), "PYTHONIOENCODING": "utf-8", SWITCH: "1"} | env
    return subprocess.run(
        [sys.executable, *arguments], cwd=checkout, env=env, capture_output=True, encoding="utf-8"
    )


def uses_build(checkout, **env):
    return python(checkout, "-c", ASK, **env).stdout.startswith("True")


def test_a_build_is_used_until_any_source_that_it_was_made_from_changes(checkout):
    assert not uses_build(checkout)
    folder = Path(python(checkout, "-c", ASK).stdout.split(maxsplit=1)[1].strip())
    folder.mkdir(parents=True)
    (folder / f"racer.vehicle.constants{EXTENSION_SUFFIXES[0]}").write_bytes(b"no library")
    assert "ImportError" in python(checkout, "-c", "import racer.vehicle.constants").stderr
    assert uses_build(checkout) and not uses_build(checkout, **{SWITCH: "0"})
    for name in ("vehicle/wheel.py", "api/commands.py", "race/rules.py", "compiled.py"):
        path = checkout / "racer" / name
        before, times = path.read_bytes(), path.stat()
        path.write_bytes(before + b"\n")
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
        assert not uses_build(checkout), name
        path.write_bytes(before)
    (checkout / "racer" / "sim.py").write_bytes(b"")
    assert uses_build(checkout)


@pytest.mark.long
def test_a_failed_build_says_why_leaves_nothing_in_use_and_is_not_tried_again_by_the_lab(checkout):
    (checkout / "racer/vehicle/brakes.py").write_text("def (", encoding="utf-8")
    failed = python(checkout, "tools/compile.py", "--once")
    assert failed.returncode == 1 and "could not be compiled" in failed.stderr and not failed.stdout
    [log] = (checkout / "racer/_compiled").glob("*.log")
    assert str(log) in failed.stderr and "brakes.py" in log.read_text(encoding="utf-8")
    assert "Traceback" not in failed.stderr and not uses_build(checkout)
    again = python(checkout, "tools/compile.py", "--once")
    assert (again.returncode, again.stderr) == (0, "")


@pytest.mark.skipif(os.name == "nt", reason="Windows does not choose its compiler by CC")
def test_with_no_compiler_it_says_so_and_installs_nothing(checkout):
    done = python(checkout, "tools/run.py", "compile", CC="no-such-compiler")
    assert done.returncode == 1 and "there is no C compiler" in done.stderr
    assert not (checkout / ".venv").exists()


def flaws(node):
    """What mypyc gets wrong, or computes otherwise than Python."""
    match node:
        case ast.AnnAssign(annotation=ast.Name("Final"), value=ast.Tuple([ast.Constant(float()), *_])):
            yield "indexing a Final tuple of floats raises NameError; use a list"
        case ast.Call(func=ast.Name("sum"), args=[ast.GeneratorExp()]):
            yield "mypyc adds a generator up plainly, and Python 3.12 does not; use a list"
        case ast.Name("__file__"):
            yield "__file__ is in the build's folder"
        case ast.ImportFrom(module=name) if name.startswith("racer."):
            if name.split(".")[1] not in SOURCE_PACKAGES:
                yield f"an edit to {name} would not make the build stale"


@pytest.mark.parametrize("module", MODULES)
def test_a_compiled_module_avoids_the_known_traps(module):
    tree = ast.parse((ROOT / f"{module.replace('.', '/')}.py").read_bytes())
    assert [(node.lineno, flaw) for node in ast.walk(tree) for flaw in flaws(node)] == []
