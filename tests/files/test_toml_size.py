"""Large TOML that is over a limit is refused before it is parsed, so its syntax error is never reached."""

from pathlib import Path

import pytest

from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument
from racer.track.level_schema import LEVEL_LISTS

PATCH = "[[patches]]\npoints = [" + "[1, 2], " * 1000 + "]\n"
TOO_LARGE = {
    "route.points: has more than the limit of 50000": "[route]\npoints = [" + "{x = 1, y = 2}, " * 50_001,
    "props: has more than the limit of 5000": '[[props]]\nkind = "cone" # ]\n' * 20_000,
    "patches: its points in all are over the limit of 100000": PATCH * 101,
    "limit of 200,000 values": "curve = [" + "1, " * 200_001,
    "limit of 2,000,000 characters": f'name = "{"a" * 2_000_001}"',
}


@pytest.mark.parametrize("message", TOO_LARGE)
def test_too_much_is_refused_unparsed(message):
    with pytest.raises(InputError, match=message):
        TomlDocument.from_text(f"format = 1\n{TOO_LARGE[message]}\n= =", Path("big.toml"), lists=LEVEL_LISTS)


def test_a_level_may_have_as_many_points_as_its_limit():
    document = TomlDocument.from_text("format = 1\n" + PATCH * 100, Path("big.toml"), lists=LEVEL_LISTS)
    assert len(document.data["patches"]) == 100
