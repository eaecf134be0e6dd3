"""A manifest's `version` and `requires`, and the check that each requirement is met.

`packaging` is slow to import, and few manifests have either key, so it is imported where it is used.
"""

import re
import sys
from collections.abc import Mapping
from importlib import metadata
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from racer.files.errors import name_key, quote
from racer.files.schema import Text

if TYPE_CHECKING:
    from packaging.requirements import Requirement

GAME = "difflock"
"""The name of the game's Python distribution. A manifest's `requires` may also call it "racer"."""
_GAME_NAMES = (GAME, "racer")
MAX_REQUIREMENTS = 50
MAX_LENGTH = 200


def plugin_key(name: str) -> str:
    """Return a key for comparing plugins' names that ignores letter case and punctuation, as pip does."""
    return re.sub(r"[\W_]+", "_", name_key(name)).strip("_") or name


def _version(text: str) -> str:
    from packaging.version import InvalidVersion, Version

    try:
        return str(Version(text)) if text else ""
    except InvalidVersion:
        raise ValueError(f'expected a version such as "1.2.0", not {quote(text)}') from None


def parse_requirement(text: str) -> "Requirement":
    """Return the requirement that `text` spells. Raises `ValueError` if it is not valid."""
    from packaging.requirements import Requirement

    return Requirement(text)


def _requirement(text: str) -> str:
    """Validate and normalise one entry of a manifest's `requires` list.

    A version range with no package name, such as ">=0.2", refers to the game's version.
    """
    try:
        parsed = parse_requirement(GAME + text if text.startswith(tuple("<>=!~")) else text)
        applies(parsed)
    except (ValueError, KeyError):
        raise ValueError(
            f'expected a name and any versions, such as "{GAME}>=0.1" or "scipy", not {quote(text)}'
        ) from None
    if parsed.url:
        raise ValueError(f"give {quote(parsed.name)} a version, not an address: nothing is downloaded")
    return str(parsed)


_Short = Annotated[Text, Field(max_length=MAX_LENGTH)]
VersionText = Annotated[_Short, AfterValidator(_version)]
RequirementList = Annotated[
    list[Annotated[_Short, AfterValidator(_requirement)]],
    Field(max_length=MAX_REQUIREMENTS),
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
]


def applies(requirement: "Requirement") -> bool:
    """Return whether a requirement applies on this system.

    It applies unless it has an environment marker, such as `sys_platform == "win32"`, that is false here.
    """
    return requirement.marker is None or requirement.marker.evaluate()


def requirement_problem(requirement: "Requirement", plugins: Mapping[str, str]) -> str | None:
    """Return why a requirement is not met and how to fix that, or None if it is met.

    `plugins` has the available plugins' versions, by `plugin_key`. The required name is looked up as the
    game, then as a plugin, then as a Python distribution.
    """
    from packaging.version import InvalidVersion, Version

    key = plugin_key(requirement.name)
    wanted = f"{requirement.name}{requirement.specifier}"

    def allows(version: str) -> bool:
        versions = requirement.specifier
        try:
            return not versions or versions.contains(Version(version), prereleases=True)
        except InvalidVersion:
            return False

    if key in _GAME_NAMES:
        found = metadata.version(GAME)
        problem = f"it needs {wanted}, and this is Difflock {found}; update the game or the plugin"
    elif key in plugins:
        found = plugins[key]
        here = f"version {found}" if found else "no version"
        problem = (
            f"it needs the plugin {wanted}, and the one here has {here};"
            " get one that fits, and use 'racer install --replace'"
        )
    else:
        pip = f'{sys.executable} -m pip install "{wanted}"'
        try:
            found = metadata.version(requirement.name)
        except metadata.PackageNotFoundError:
            return (
                f"it needs {wanted}, which is not installed. If it is a plugin, use 'racer install';"
                f" if it is a Python package, run: {pip}"
            )
        problem = f"it needs the Python package {wanted}, and version {found} is installed; run: {pip}"
    return None if allows(found) else problem
