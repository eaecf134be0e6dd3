"""Parses XML one element at a time. Deep nesting and entity declarations are rejected."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from xml.parsers import expat

from racer.files.errors import InputError

MAX_NESTING = 50
TOO_DEEP = f"it has more than the limit of {MAX_NESTING} levels of nesting"
_XML_START = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")

Attributes = dict[str, str]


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
        root = local_name(tag)
        raise _RootFoundError

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with suppress(_RootFoundError):
        _parse(parser, raw, path)
    return root


@lru_cache(maxsize=256)
def local_name(tag: str) -> str:
    """Return a tag in lower case, and without its namespace."""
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


class XmlReader(ABC):
    """The base of a reader that is told when each element of a file starts and ends.

    The parser calls `start` and `end` with nothing in between, since a file may have millions of elements.
    """

    def __init__(self) -> None:
        self._tags: list[str] = []
        """The path from the root to the current element, as local names. Subclasses keep it up to date."""
        self._pieces: list[str] = []
        """The text that has been read since a subclass last cleared this list."""

    @abstractmethod
    def start(self, written: str, attributes: Attributes) -> None:
        """Begin an element, whose tag is spelt `written` in the file."""

    @abstractmethod
    def end(self, written: str) -> None:
        """Finish the current element."""

    def read(self, raw: bytes, path: Path, with_text: bool = True) -> None:
        """Parse a file's bytes. Its text is skipped unless `with_text` is true."""
        parser = expat.ParserCreate()
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        if with_text:
            parser.CharacterDataHandler = self._pieces.append
            parser.buffer_text = True
        _parse(parser, raw, path)

    def _text(self) -> str:
        return "".join(self._pieces).strip()
