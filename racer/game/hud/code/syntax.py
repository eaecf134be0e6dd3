"""Colours Python source."""

import keyword
import tokenize
from contextlib import suppress
from functools import lru_cache

from racer.api import Color, Palette
from racer.debugging.part_source import PartSource

_KEYWORD = (205, 160, 255)
_STRING = (165, 205, 145)
_COMMENT = (130, 142, 158)
_NUMBER = (245, 195, 125)


def _color_of(token: tokenize.TokenInfo) -> Color | None:
    kind = tokenize.tok_name[token.type]
    if kind == "COMMENT" or token.string.startswith('"""'):
        return _COMMENT
    if "STRING" in kind:
        return _STRING
    if kind == "NUMBER":
        return _NUMBER
    return _KEYWORD if keyword.iskeyword(token.string) else None


@lru_cache(maxsize=16)
def colors_of(source: PartSource) -> list[list[Color]]:
    """Return the colour of each character of each line. Anything after a syntax error is plain."""
    colors = [[Palette.TEXT] * len(line) for line in source.lines]
    lines = (f"{line}\n" for line in source.lines)
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(lambda: next(lines, "")):
            if color := _color_of(token):
                for number in range(token.start[0], token.end[0] + 1):
                    line = colors[number - 1]
                    start = token.start[1] if number == token.start[0] else 0
                    end = token.end[1] if number == token.end[0] else len(line)
                    line[start:end] = [color] * (end - start)
    return colors
