"""The code and data that a user's part depends on, captured when the part is loaded."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from weakref import WeakKeyDictionary

from racer.api import PartSpec
from racer.catalog.file_watch import plugin_file_paths, stamps_of
from racer.catalog.plugins.data_usage import DataUsage, files_named
from racer.catalog.plugins.source_paths import SourcePaths, name_of
from racer.catalog.plugins.syntax_tokens import syntax_tokens
from racer.files.faults import PLUGIN_PACKAGE

_GAME_MODULES = ("racer", "numpy")
"""Packages that are left out of the hash of a part's code, even if the part imports them.

They are updated along with the game or with Python.
"""
_DYNAMIC_IMPORTS = ("import_module", "__import__")

_captured: WeakKeyDictionary[type, "PartCode"] = WeakKeyDictionary()


class PartCode:
    """A snapshot of the code that a part depends on, used to detect changes to the part.

    It covers the modules that the part's class imports, directly or indirectly, and the data files that they
    name. The source is read when the snapshot is created, because a later edit may fail to load and leave
    this version running.
    """

    def __init__(self, cls: type, modules: Iterable[Path], folder: Path) -> None:
        self._class_name = cls.__qualname__
        self._folder = folder
        self._trees: dict[Path, ast.Module] = {}
        self._libraries: set[str] = set()
        self._binaries: set[Path] = set()
        self._search_folders: set[Path] = set()
        """Folders that the code names, which it may add to `sys.path` just before an import."""
        for path in modules:
            self._add_module(path)
        self._usage = DataUsage(self._trees)
        for path in self._usage.files(folder):
            if path.suffix == ".py":
                self._add_module(path)
        self._data_at_load = stamps_of(self._data_files())
        self._code_digests = sorted(_digest(syntax_tokens(tree)) for tree in self._trees.values())

    def _add_module(self, path: Path) -> None:
        if path in self._trees:
            return
        try:
            tree = ast.parse(path.read_bytes())
        except (OSError, SyntaxError, ValueError, RecursionError):
            self._binaries.add(path)
            return
        self._trees[path] = tree
        self._search_folders |= SourcePaths(tree, path).existing(ast.walk(tree))
        for node in ast.walk(tree):
            for imported in self._imported_by(node, path):
                self._add_module(imported)

    def _imported_by(self, node: ast.AST, path: Path) -> Iterator[Path]:
        """Yield the user's source files that `node`, a syntax node of the module at `path`, imports.

        An installed library that the node imports is not yielded, but its name is recorded.
        """
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from self._absolute_import(alias.name)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                dotted = f"{node.module or ''}.{alias.name}".lstrip(".")
                if node.level == 0:
                    yield from self._absolute_import(dotted)
                elif node.level <= len(path.parents):
                    yield from _module_files(path.parents[node.level - 1], dotted)
        elif name_of(node) in _DYNAMIC_IMPORTS:
            yield from (Path(name) for name in plugin_file_paths(self._folder) if name.endswith(".py"))

    def _absolute_import(self, dotted: str) -> list[Path]:
        top = dotted.partition(".")[0]
        if top in sys.stdlib_module_names or top in _GAME_MODULES:
            return []
        location = _location_of(top)
        if location is None:
            return [file for root in self._search_folders for file in _module_files(root, dotted)]
        if _is_installed(location) and not location.is_relative_to(self._folder):
            self._libraries.add(top)
            return []
        return _module_files(location.parent, dotted)

    def _data_files(self) -> list[Path]:
        named = [path for path in self._usage.files(self._folder) if path not in self._trees]
        return [*named, *self._binaries]

    def fingerprint(self, texts: Iterable[str]) -> str:
        """Return a hash of the part's code, its data files and the versions of the libraries it imports.

        `texts` are the values of the part's text parameters. If one is the path of a file, that file is
        hashed too, unless the part's code writes files.
        """
        stamps = stamps_of(self._data_files())
        # If the data has changed since the import, the part may be using either version. The digest must then
        # differ from the digests of both.
        changed = sorted(self._data_at_load.values()) if stamps != self._data_at_load else []
        if not self._usage.writes_files:
            stamps |= stamps_of(path for text in texts for path in files_named(text, self._folder))
        data = sorted(f"{Path(name).name} {_file_digest(name, stamp)}" for name, stamp in stamps.items())
        versions = sorted(version for name in self._libraries for version in _versions_of(name))
        return _digest([self._class_name, *self._code_digests, *data, *versions, *map(str, changed)])


def capture_code(cls: type, module: object, folder: Path) -> None:
    """Take a snapshot of the source code behind the part class `cls`, for `code_of` to return later.

    `folder` is the plugin's folder, and `module` is the module from which the plugin takes the class.
    """
    _captured[cls] = PartCode(cls, _files_of([module, *_defining_modules(cls)]), folder)


def code_of(spec: PartSpec) -> PartCode:
    """Return the snapshot of the source code that a part depends on, taking one if there is none yet.

    For a part that a plugin's hook created, the snapshot covers every loaded module of that plugin.
    """
    if spec.cls not in _captured:
        modules = _defining_modules(spec.cls)
        packages = {base.__module__.partition(".")[0] for base in spec.cls.__mro__}
        for name, module in list(sys.modules.items()):
            if name.startswith(PLUGIN_PACKAGE) and name.partition(".")[0] in packages:
                modules.append(module)
        files = _files_of(modules)
        folder = min((file.parent for file in files), key=lambda path: len(path.parts), default=None)
        _captured[spec.cls] = PartCode(spec.cls, files, folder or Path(__file__).parent)
    return _captured[spec.cls]


def _defining_modules(cls: type) -> list[object]:
    """Return the modules of a class and its bases, apart from the game's and the standard library's."""
    modules: list[object] = []
    for base in cls.__mro__:
        top = base.__module__.partition(".")[0]
        if top not in sys.stdlib_module_names and top not in _GAME_MODULES:
            modules.append(sys.modules.get(base.__module__))
    return modules


def _files_of(modules: Iterable[object]) -> list[Path]:
    files = (getattr(module, "__file__", None) for module in modules)
    return [Path(file) for file in files if file]


def _module_files(root: Path, dotted: str) -> list[Path]:
    """Return the Python files under `root` that importing the dotted name `dotted` would run.

    The last component of `dotted` may be a function or a class rather than a module.
    """
    files = []
    for name in dotted.split("."):
        root = root / name
        files += [root / "__init__.py", root.with_name(f"{name}.py")]
    return [file for file in files if file.is_file()]


def _location_of(top: str) -> Path | None:
    """Return the file or the folder of a top-level module, without importing it."""
    with suppress(ImportError, ValueError):
        if spec := find_spec(top):
            location = next(iter(spec.submodule_search_locations or ()), spec.origin)
            return Path(location).resolve() if location else None
    return None


def _is_installed(location: Path) -> bool:
    in_environment = location.is_relative_to(Path(sysconfig.get_path("purelib")).resolve())
    return in_environment or not {"site-packages", "dist-packages"}.isdisjoint(location.parts)


@cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


@cache
def _versions_of(top: str) -> list[str]:
    return [f"{name} {metadata.version(name)}" for name in set(_distributions().get(top, ()))]


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode("utf-8", "backslashreplace")).hexdigest()


@lru_cache(maxsize=512)
def _file_digest(name: str, stamp: tuple[int, int, int]) -> str:
    """Return the SHA-256 hash of the file at the path `name`, or "" if the file cannot be read.

    `stamp` is the file's modification time, size and inode. It is only there so that the cached result is not
    reused after an edit.
    """
    with suppress(OSError), Path(name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
