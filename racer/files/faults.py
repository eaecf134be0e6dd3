"""Records of plugin failures, located in the plugin author's own file."""

import sysconfig
import traceback
from bdb import BdbQuit
from dataclasses import dataclass
from pathlib import Path

from racer.api.parts import QuickParams, undeclared_param_message
from racer.files.errors import InputError, printable


class PluginHung(BaseException):
    """Raised in plugin code that does not return. It is no `Exception`, which the code might be ignoring."""


PLUGIN_ERRORS = (Exception, SystemExit, GeneratorExit, PluginHung)
"""What plugin code may raise without stopping the game. Ctrl+C is not among them."""
PLUGIN_PACKAGE = "_racer_plugin_"
"""The start of the name of every module that is loaded from a plugin's folder."""

HUNG = "it hangs"
"""The start of the message of a `PluginHung` fault."""
_PACKAGE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True, slots=True)
class Fault:
    """A plugin's failure: what failed, how, and where."""

    part: str
    """The id of the part, or the name of the plugin."""
    message: str
    file: str = ""
    line: int = 0

    @classmethod
    def caught(cls, part: str, error: BaseException, called: object = None) -> "Fault":
        """The fault for `error`, at the innermost line of plugin code that it passed through.

        If it passed through none, the function that was `called` returned something wrong, and is named.
        Quitting pdb is no fault: it raises `KeyboardInterrupt`, and so ends the command as Ctrl+C does.
        """
        if _quits_debugger(error):
            raise KeyboardInterrupt from None
        if isinstance(error, InputError):
            message = f"{error.key}: {error.problem}" if error.key else error.problem
            return cls(part, printable(message), str(error.file or ""), error.line or 0)
        if isinstance(error, PluginHung):
            return cls(part, f"{HUNG}: {error}", *plugin_line(error))
        if isinstance(error, SyntaxError) and error.filename:
            return cls(
                part, printable(f"{type(error).__name__}: {error.msg}"), error.filename, error.lineno or 0
            )
        if isinstance(error, AttributeError) and isinstance(error.obj, QuickParams) and error.name:
            error.args = (undeclared_param_message(error.obj, error.name),)
        # An error of our own is named by the built-in one that it stands for.
        ours = type(error).__module__.startswith("racer.")
        shown = traceback.format_exception_only(error)[0].strip()
        message = f"{type(error).__mro__[1].__name__}: {error}" if ours else shown
        file, line = plugin_line(error)
        if not file and (code := getattr(called, "__code__", None)):
            file, line = code.co_filename, code.co_firstlineno
        return cls(part, printable(message), file, line)

    def __str__(self) -> str:
        location = f"{self.file}, line {self.line}" if self.line else self.file
        return printable(f"{self.part}: {self.message}" + (f" ({location})" if location else ""))


def _quits_debugger(error: BaseException) -> bool:
    """pdb quits by raising `BdbQuit`, or from Python 3.14 by calling `sys.exit`."""
    modules = [frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)]
    return isinstance(error, BdbQuit) or (isinstance(error, SystemExit) and modules[-1:] == ["pdb"])


def plugin_line(error: BaseException) -> tuple[str, int]:
    """The innermost file and line of plugin code in the traceback of `error`, or `("", 0)`."""
    libraries = (_PACKAGE, *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "scripts")))
    location = ("", 0)
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        module = str(frame.f_globals.get("__name__"))
        # A frame of the compiled tick has no full path, so the game's own are known by their module.
        theirs = not (file.startswith("<") or module.startswith("racer."))
        if module.startswith(PLUGIN_PACKAGE) or (
            theirs and not any(map(Path(file).is_relative_to, libraries))
        ):
            location = (file, line)
    return location
