"""Parses XML one element at a time. Deep nesting and entity declarations are rejected."""

import re
from collections.abc import Callable
from pathlib import Path
from xml.parsers import expat

from racer.files.errors import InputError

MAX_NESTING = 50
_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]++:)?([\w.-]++)", re.DOTALL)


def root_tag(text: str) -> str:
    """Return the name of the first XML element, in lower case and without its namespace."""
    return next((found[1].lower() for found in _ROOT.finditer(text) if found[1]), "")


def _refuse_entity(*_: object) -> None:
    raise InputError("it declares XML entities, which a track never needs and which can expand without end")


def each_element(text: str, path: Path, on_end: Callable[[list[str], dict[str, str], str], None]) -> None:
    """Parse XML text, and call `on_end(tags, attributes, text)` at the end of each element.

    `tags` is the path from the root to that element. Tags and attribute names are in lower case, and tags
    have no namespace.
    """
    tags: list[str] = []
    attributes: list[dict[str, str]] = []
    pieces: list[str] = []

    def start(tag: str, given: dict[str, str]) -> None:
        tags.append(tag.rpartition(":")[2].lower())
        attributes.append({name.lower(): value for name, value in given.items()})
        pieces.clear()
        if len(tags) > MAX_NESTING:
            raise InputError(f"it has more than the limit of {MAX_NESTING} levels of nesting")

    def end(_: str) -> None:
        on_end(tags, attributes.pop(), "".join(pieces).strip())
        tags.pop()
        pieces.clear()

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = pieces.append
    parser.EntityDeclHandler = _refuse_entity
    parser.buffer_text = True
    skipped = text[: len(text) - len(text.lstrip())].count("\n")
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        problem = f"not valid XML ({expat.ErrorString(error.code)})"
        raise InputError(problem, path, error.lineno + skipped) from None
    except InputError as error:
        raise InputError(error.problem, path, parser.CurrentLineNumber + skipped) from None
