"""Parses XML a piece at a time, so that a large file is never held as one tree.

Deep nesting and entity declarations are rejected.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, count, groupby, takewhile
from operator import attrgetter
from pathlib import Path
from typing import ClassVar, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from racer.files.errors import InputError

MAX_NESTING = 50
_TOO_DEEP = f"it has more than the limit of {MAX_NESTING} levels of nesting"
_PIECE_BYTES = 400_000
"""The size of a piece. Expat scans an unfinished comment or attribute again with each one."""
_TAG = attrgetter("tag")
_XML_START = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")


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
        list(_parse(parser, raw, path))
    return root


@lru_cache(maxsize=256)
def local_name(tag: str) -> str:
    """Return a tag in lower case, and without its namespace."""
    return tag.rpartition(":")[2].lower()


def text_of(element: Element) -> str:
    """Return the text in an element, without any markup or the white space around it."""
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return text.strip()


def _refuse_entity(*_: object) -> None:
    raise InputError("it declares XML entities, which a track never needs and which can expand without end")


def _parse(parser: expat.XMLParserType, raw: bytes, path: Path) -> Iterator[None]:
    """Run `parser` over a file's bytes, and yield after each piece. Errors get the file's path and a line."""
    parser.EntityDeclHandler = _refuse_entity
    document = raw.lstrip()
    skipped = raw.count(b"\n", 0, len(raw) - len(document))
    try:
        for start in range(0, len(document), _PIECE_BYTES):
            parser.Parse(document[start : start + _PIECE_BYTES], False)
            yield
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        problem = f"not valid XML ({expat.ErrorString(error.code)})"
        if not document[parser.ErrorByteIndex :][:2].isascii() or "encoding" in problem:
            problem += "; save it as UTF-8, or in the encoding that its first line declares"
        raise InputError(problem, path, error.lineno + skipped) from None
    except (LookupError, ValueError):
        problem = "its first line declares an encoding that cannot be read; declare and save it as UTF-8"
        raise InputError(problem, path) from None
    except InputError as error:
        raise InputError(error.problem, path, (error.line or parser.CurrentLineNumber) + skipped) from None


def _raise_at(ended_before: int, problem: str, raw: bytes, path: Path) -> NoReturn:
    """Raise an `InputError` with the line of the element that ends after `ended_before` others have ended.

    A tree has no line numbers, so the file is parsed again as far as that element.
    """
    parser = expat.ParserCreate()
    lines: list[int] = []
    ended = count()

    def end(_: str) -> None:
        line = lines.pop()
        if next(ended) == ended_before:
            raise InputError(problem, line=line)

    parser.StartElementHandler = lambda _tag, _attributes: lines.append(parser.CurrentLineNumber)
    parser.EndElementHandler = end
    list(_parse(parser, raw, path))
    raise InputError(problem, path)


def _in_ending_order(elements: list[Element]) -> Iterator[Element]:
    for element in elements:
        yield from _in_ending_order(list(element))
        yield element


def _count_within(elements: list[Element], levels: int, path: Path) -> int:
    """Count `elements` and everything inside them, which must fit in this many `levels` of nesting."""
    total = 0
    while elements:
        if levels == 0:
            raise InputError(_TOO_DEEP, path)
        total += len(elements)
        elements = list(chain.from_iterable(elements))
        levels -= 1
    return total


class XmlReader(ABC):
    """The base of a reader that is given the elements of a file in the order in which they end.

    ElementTree builds the elements, which is quicker than handling each of the parser's events in Python.
    """

    RECORDS: ClassVar[frozenset[str]]
    """The tags that a file may have by the million. They go to `take_records`, with their children inside."""
    UNWRAPPED: ClassVar[frozenset[str]] = frozenset()
    """Tags, in their usual spelling, that would break up runs of records. Only their children are read."""

    def __init__(self) -> None:
        self._parents: list[str] = []
        """The tags from the root to the parent of the current element."""
        self._current = Element("")
        """The element whose line is given in an error."""

    @abstractmethod
    def take(self, tag: str, element: Element) -> None:
        """Read an element that has ended. `tag` is in lower case, and has no namespace."""

    @abstractmethod
    def take_records(self, tag: str, records: list[Element]) -> None:
        """Read a run of elements that have the same `tag`, which is one of `RECORDS`."""

    def read(self, raw: bytes, path: Path) -> None:
        """Parse a file's bytes, and call `take` for its elements."""
        ended_before = 0
        for elements in self._ended(raw, path):
            total = _count_within(elements, MAX_NESTING - len(self._parents), path)
            try:
                self._take_all(elements)
            except InputError as error:
                ended_before += list(_in_ending_order(elements)).index(self._current)
                _raise_at(ended_before, error.problem, raw, path)
            ended_before += total

    def _ended(self, raw: bytes, path: Path) -> Iterator[list[Element]]:
        """Yield runs of sibling elements that have ended, with `_parents` set, and take them off the tree."""
        builder = TreeBuilder()
        document = builder.start("", {})
        parser = expat.ParserCreate()
        parser.StartElementHandler = builder.start
        parser.EndElementHandler = builder.end
        parser.CharacterDataHandler = builder.data
        parser.buffer_text = True
        for _ in _parse(parser, raw, path):
            # The parser may still be inside the last child of each element.
            last = list(document)
            while last and len(last[-1]) and len(last) <= MAX_NESTING:
                last.append(last[-1][-1])
            if len(last) > MAX_NESTING:
                raise InputError(_TOO_DEEP, path)
            for parent in takewhile(lambda element: local_name(element.tag) not in self.RECORDS, last):
                self._parents.append(local_name(parent.tag))
                yield parent[:-1]
                del parent[:-1]
            self._parents.clear()
        yield list(document)

    def _take_all(self, elements: Iterable[Element]) -> None:
        wanted: list[Element] = []
        for element in elements:
            if element.tag in self.UNWRAPPED:
                wanted += element[:]
            else:
                wanted.append(element)
        for written, run in groupby(wanted, _TAG):
            tag = local_name(written)
            if tag in self.RECORDS:
                self.take_records(tag, list(run))
                continue
            for element in run:
                if len(element):
                    self._parents.append(tag)
                    self._take_all(element)
                    self._parents.pop()
                self._current = element
                self.take(tag, element)
