"""Records of plugin failures, located in the plugin author's own file."""

import sysconfig
import traceback
from bdb import BdbQuit
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

from racer.api import Hull, Params, Signals, WheelSignals
from racer.api.hints import did_you_mean, no_such_parameter
from racer.files.errors import InputError, printable


class PluginHung(BaseException):
    """Raised inside plugin code that has run for too long, to stop that code.

    It does not inherit from `Exception`, so that a plugin's `except Exception` does not catch it.
    """


PLUGIN_ERRORS = (Exception, SystemExit, GeneratorExit, PluginHung)
"""The exceptions that plugin code may raise without stopping the game. Ctrl+C is not one of them."""
PLUGIN_PACKAGE = "_racer_plugin_"
"""The name prefix of every module that is loaded from a plugin's folder."""

HUNG = "it hangs"
"""The words that begin a fault's message when plugin code was stopped for running too long."""
_PACKAGE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True, slots=True)
class Fault:
    """A plugin's failure: what failed, how, and where."""

    part: str
    """The id of the car part that failed, or the name of the plugin that failed."""
    message: str
    file: str = ""
    line: int = 0

    @classmethod
    def caught(cls, part: str, error: BaseException, called: object = None) -> "Fault":
        """Return the `Fault` for `error`, located at the innermost line of plugin code in its traceback.

        `called` is the plugin function that the game called. If the traceback has no plugin code, that
        function returned a bad value, so the fault is located at the function's first line.

        If `error` comes from quitting pdb, this method raises `KeyboardInterrupt` instead, to end the command
        as Ctrl+C does.
        """
        if _quits_debugger(error):
            raise KeyboardInterrupt from None
        if isinstance(error, InputError):
            message = f"{error.key}: {error.problem}" if error.key else error.problem
            return cls(part, printable(message), str(error.file or ""), error.line or 0)
        if isinstance(error, PluginHung):
            return cls(part, f"{HUNG}: {error}", *plugin_line(error))
        if isinstance(error, SyntaxError) and error.filename:
            message = f"{type(error).__name__}: {error.msg}"
            return cls(part, printable(message), error.filename, error.lineno or 0)
        if isinstance(error, AttributeError) and isinstance(error.obj, Signals | WheelSignals | Hull):
            message = f"AttributeError: {_no_such_signal(error.obj, str(error.name))}"
        elif isinstance(error, AttributeError) and isinstance(error.obj, Params):
            message = f"AttributeError: {no_such_parameter(str(error.name), vars(error.obj))}"
        elif type(error).__module__.startswith("racer."):
            # Show one of the game's own error classes under the name of its built-in base class.
            message = f"{type(error).__mro__[1].__name__}: {error}"
        else:
            message = traceback.format_exception_only(error)[0].strip()
        file, line = plugin_line(error)
        if not file and (code := getattr(called, "__code__", None)):
            file, line = code.co_filename, code.co_firstlineno
        return cls(part, printable(message), file, line)

    def __str__(self) -> str:
        location = f"{self.file}, line {self.line}" if self.line else self.file
        text = f"{self.part}: {self.message}"
        return printable(f"{text} ({location})" if location else text)


def _no_such_signal(owner: object, name: str) -> str:
    """Return the message for a misspelt signal. Python's own would name the class of the read-only view."""
    known = [each for each in dir(owner) if not each.startswith("_")]
    return f"there is no signal '{name}'{did_you_mean(name, known)}"


def _quits_debugger(error: BaseException) -> bool:
    """Return whether `error` comes from quitting pdb: `BdbQuit`, or `SystemExit` from Python 3.14 on."""
    modules = [frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)]
    return isinstance(error, BdbQuit) or (isinstance(error, SystemExit) and modules[-1:] == ["pdb"])


def is_generated(frame: FrameType) -> bool:
    """Return whether a frame runs code that is in no file, such as a dataclass's `__init__` or an `exec`."""
    return frame.f_code.co_filename.startswith("<")


def traceback_lines(error: BaseException) -> Iterator[tuple[FrameType, int]]:
    """Yield each frame in the traceback of `error` with its line number, the outermost first.

    A hang or Ctrl+C can stop a loop at a jump that belongs to no line. The line before it is then given.
    """
    entry = error.__traceback__
    while entry is not None:
        number = entry.tb_lineno
        if number is None or number < 0:
            number = 0
            for start, _, line in entry.tb_frame.f_code.co_lines():
                if line and start <= entry.tb_lasti:
                    number = line
        yield entry.tb_frame, number
        entry = entry.tb_next


def plugin_line(error: BaseException) -> tuple[str, int]:
    """Return the innermost file and line of plugin code in the traceback of `error`, or `("", 0)`."""
    libraries = (_PACKAGE, *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "scripts")))
    location = ("", 0)
    for frame, line in traceback_lines(error):
        if is_generated(frame):
            continue
        file = frame.f_code.co_filename
        module = str(frame.f_globals.get("__name__"))
        # A frame of the compiled tick has no full path, so recognise the game's frames by module name.
        is_game = module.startswith("racer.")
        is_library = any(Path(file).is_relative_to(folder) for folder in libraries)
        if module.startswith(PLUGIN_PACKAGE) or not (is_game or is_library):
            location = (file, line)
    return location
