"""What would work here, and fail on Windows or under a locale that is not UTF-8."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
POSIX_ONLY = {"fork", "forkpty", "killpg", "getuid", "setsid", "alarm", "SIGKILL", "SIGHUP", "SIGALRM"}
POSIX_MODULES = {"fcntl", "pwd", "grp", "termios", "pty"}


def leans_on_the_locale(call):
    given = {keyword.arg for keyword in call.keywords}
    words = [arg.value for arg in call.args if isinstance(arg, ast.Constant) and isinstance(arg.value, str)]
    mode = next((word for word in words if set(word) <= set("rwxabt+")), None)
    method = getattr(call.func, "attr", "")
    # Screens and sinks are opened too, but never with a mode.
    opens = getattr(call.func, "id", "") == "open" or (method == "open" and mode)
    piped = given & {"text", "universal_newlines"} and ast.unparse(call.func).startswith("subprocess.")
    as_text = piped or method in ("read_text", "write_text")
    return "encoding" not in given and bool(as_text or (opens and "b" not in (mode or "")))


def is_unportable(node):
    match node:
        case ast.Call():
            return leans_on_the_locale(node)
        case ast.Attribute(value=ast.Name(id="os" | "signal")):
            return node.attr in POSIX_ONLY
        case ast.Import():
            return any(alias.name in POSIX_MODULES for alias in node.names)
        case ast.Constant(value=str(words)):
            return words == "fork" or words.startswith(("/tmp", "/proc/", "/dev/", "/usr/", "/home/"))
    return False


def flaws(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if is_unportable(node)]


@pytest.mark.parametrize(
    "source",
    ["p.read_text()", "p.open('w')", "open(p)", "subprocess.run(c, text=True)", "os.fork()", "import fcntl"],
)
def test_the_guard_notices(source):
    assert flaws(source) == [1]


def test_no_source_assumes_posix_or_a_locale():
    files = [path for top in ("racer", "plugins", "examples", "tools") for path in (ROOT / top).rglob("*.py")]
    assert [f"{path}:{line}" for path in files for line in flaws(path.read_bytes())] == []
