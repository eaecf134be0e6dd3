"""Parses XML one element at a time. Deep nesting and entity declarations are rejected."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from xml.parsers import expat

from racer.files.errors import InputError

MAX_NESTING = 50
_XML_START = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")

Attributes = dict[str, str]
StartHandler = Callable[[list[str], Attributes], None]
"""A function of an element's path of tags from the root, and its attributes."""
EndHandler = Callable[[list[str], str], None]
"""A function of an element's path of tags from the root, and its text."""


class _RootFoundError(Exception):
    """Stops the parser at the first element."""


def is_xml(raw: bytes) -> bool:
    """Return whether a file begins with `<`, after any byte order mark and white space."""
    return bool(_XML_START.match(raw))


def root_tag(raw: bytes, path: Path) -> str:
    """Return the name of the first XML element, in lower case and without its namespace."""
    root = ""

    def start(tag: str, _: dict[str, str]) -> None:
        nonlocal root
        root = _local_name(tag)
        raise _RootFoundError

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with suppress(_RootFoundError):
        _parse(parser, raw, path)
    return root


@lru_cache(maxsize=256)
def _local_name(tag: str) -> str:
    return tag.rpartition(":")[2].lower()


def _refuse_entity(*_: object) -> None:
    raise InputError("it declares XML entities, which a track never needs and which can expand without end")


def _parse(parser: expat.XMLParserType, raw: bytes, path: Path) -> None:
    """Run `parser` over a file's bytes, and give any error the file's path and the line."""
    parser.EntityDeclHandler = _refuse_entity
    document = raw.lstrip()
    skipped = raw.count(b"\n", 0, len(raw) - len(document))
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        problem = f"not valid XML ({expat.ErrorString(error.code)})"
        if not document[parser.ErrorByteIndex :][:2].isascii() or "encoding" in problem:
            problem += "; save it as UTF-8, or in the encoding that its first line declares"
        raise InputError(problem, path, error.lineno + skipped) from None
    except (LookupError, ValueError):
        problem = "its first line declares an encoding that cannot be read; declare and save it as UTF-8"
        raise InputError(problem, path) from None
    except InputError as error:
        raise InputError(error.problem, path, parser.CurrentLineNumber + skipped) from None


def each_element(
    raw: bytes, path: Path, on_start: Mapping[str, StartHandler], on_end: Mapping[str, EndHandler]
) -> None:
    """Parse an XML file's bytes, and call the handlers for each element's tag as it starts and as it ends.

    Tags and attribute names are in lower case, and tags have no namespace.
    """
    tags: list[str] = []
    pieces: list[str] = []
    known = on_start.keys() | on_end.keys()

    def start(written: str, attributes: Attributes) -> None:
        tag = written if written in known else _local_name(written)
        tags.append(tag)
        if len(tags) > MAX_NESTING:
            raise InputError(f"it has more than the limit of {MAX_NESTING} levels of nesting")
        pieces.clear()
        if tag in on_start:
            if attributes and not "".join(attributes).islower():
                attributes = {name.lower(): value for name, value in attributes.items()}
            on_start[tag](tags, attributes)

    def end(_: str) -> None:
        if tags[-1] in on_end:
            on_end[tags[-1]](tags, "".join(pieces).strip())
        tags.pop()

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    if on_end:
        parser.CharacterDataHandler = pieces.append
        parser.buffer_text = True
    _parse(parser, raw, path)
