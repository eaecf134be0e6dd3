"""Sets up Windows builds of Python under Wine, with a copy of the checkout for each."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ("wine", "wineserver", "Xvfb", "xdotool", "micromamba", "git", "as", "objcopy", "ld")
"""The programs that must be installed. The last three are from binutils."""
GAMES_FOLDER = "Jeux vidéo Łódź"
"""The folder that holds the checkouts. Its name has a space, and letters in and outside Windows-1252."""
_WINE_SETTINGS = {
    "WINEARCH": "win64",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": (
        # No dialogs, and no entries in the desktop's menus.
        "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;"
        # Use Microsoft's C runtime, which comes with Python.
        "ucrtbase=n,b;"
        # In Wine 8, XInput's thread may still be running when SDL unloads it, which crashes a quitting game.
        "xinput1_3,xinput1_4,xinput9_1_0=d"
    ),
    "LC_ALL": "C.UTF-8",
    "SDL_AUDIODRIVER": "dummy",
    # A player has no compiler, so a dependency with no wheel must fail here too.
    "PIP_ONLY_BINARY": ":all:",
}


class WindowsPython:
    """One version of Python for Windows, such as "3.11", in the Wine prefix `prefix`.

    `display` is the number of the X display for its windows.
    """

    def __init__(self, prefix: Path, version: str, display: int) -> None:
        self.version = version
        self._drive = prefix / "drive_c"
        self._folder = self._drive / f"Python{version}"
        self.checkout = self._drive / GAMES_FOLDER / f"difflock-{version}"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "VIRTUAL_ENV", "RACER_HOME", "SDL_"))
        }
        self.env = inherited | _WINE_SETTINGS
        self.env["WINEPREFIX"] = str(prefix)
        self.env["WINEPATH"] = rf"C:\{self._folder.name};C:\{self._folder.name}\Library\bin"
        self.env["DISPLAY"] = f":{display}"

    @contextmanager
    def running(self) -> Iterator[None]:
        """Install whatever is missing and start Wine. Afterwards, stop every program in the prefix."""
        self._drive.parent.mkdir(parents=True, exist_ok=True)
        self._call_quietly("wineserver", "--persistent")
        try:
            # Wine's services start with the first program, and would keep its output pipes open.
            self._call_quietly("wine", "winecfg", "-v", "win10")
            self._add_random_library()
            if not self._folder.exists():
                self._install_python()
            self._update_checkout()
            yield
        finally:
            subprocess.call(["wineserver", "--kill"], env=self.env)
            subprocess.call(["wineserver", "--wait"], env=self.env)

    def start(self, *arguments: str, home: Path | None = None) -> "subprocess.Popen[str]":
        """Start `tools/run.py` with `arguments`. Its output and errors both go to the process's `stdout`.

        `home` is the user's folder, if it should not be the usual one.
        """
        env = dict(self.env)
        if home:
            env["RACER_HOME"] = self.windows_path(home)
        # Python for Windows does not start unless all three streams are pipes or a console.
        return subprocess.Popen(
            ["wine", "python", r"tools\run.py", *arguments],
            cwd=self.checkout,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def windows_path(self, path: Path) -> str:
        """Return the name that Windows programs use for a path on the prefix's drive C."""
        return "\\".join(("C:", *path.relative_to(self._drive).parts))

    def _call_quietly(self, *command: str) -> None:
        nowhere = subprocess.DEVNULL
        subprocess.check_call(command, env=self.env, stdin=nowhere, stdout=nowhere, stderr=nowhere)

    def _add_random_library(self) -> None:
        """Build `bcryptprimitives.dll` if Wine lacks it, as Wine 8 does. pydantic needs it."""
        library = self._drive / "windows" / "system32" / "bcryptprimitives.dll"
        if library.exists():
            return
        with TemporaryDirectory() as name:
            exports = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
            Path(name, "exports.def").write_text(exports, encoding="ascii")
            Path(name, "entry.s").write_text(".globl entry\nentry: mov $1, %eax\nret\n", encoding="ascii")
            for command in (
                "as -o entry.o entry.s",
                "objcopy -O pe-x86-64 -R .note.gnu.property entry.o entry.obj",
                "ld -m i386pep --shared -e entry -o library.dll entry.obj exports.def",
            ):
                subprocess.check_call(command.split(), cwd=name)
            shutil.copy(Path(name, "library.dll"), library)

    def _install_python(self) -> None:
        """Install conda-forge's build of Python, and stop it using two features that Wine 8 lacks."""
        print(f"Installing Python {self.version} for Windows.", file=sys.stderr)
        with TemporaryDirectory(dir=self._drive) as name:
            download = Path(name, "download")
            create = "micromamba create --quiet --yes --platform win-64 --override-channels -c conda-forge"
            subprocess.check_call([*create.split(), "--prefix", str(download), f"python={self.version}"])
            # micromamba also writes Linux's `lib`, which Wine would confuse with `Lib`.
            shutil.rmtree(download / "lib", ignore_errors=True)
            # A copy, since the downloaded files are links into micromamba's cache.
            ready = shutil.copytree(download, Path(name, "ready"))
            (ready / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
            module = ready / "Lib" / "shutil.py"
            module.write_bytes(module.read_bytes().replace(b'hasattr(_winapi, "CopyFile2")', b"False"))
            ready.rename(self._folder)

    def _update_checkout(self) -> None:
        """Check out the project's latest commit with Windows line ends, as Git for Windows does."""
        self.checkout.mkdir(parents=True, exist_ok=True)
        git = ["git", "-C", str(self.checkout), "-c", "core.autocrlf=true"]
        subprocess.check_call([*git, "init", "--quiet"])
        subprocess.check_call([*git, "fetch", "--quiet", "--depth=1", str(ROOT), "HEAD"])
        subprocess.check_call([*git, "checkout", "--quiet", "--force", "FETCH_HEAD"])
